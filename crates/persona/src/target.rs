//! The persona that a text should fit.

use anyhow::{Context, Result, bail, ensure};
use traitlens_read::letters_of_type;
use traitlens_validate::domain_of_letter;

use crate::vocabulary::{Term, Vocabulary, tokens};

const LONGEST_PERSONA: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    pub name: String,
    /// From 0 for low to 1 for high.
    pub level: f64,
    /// Among the matcher's traits.
    pub(crate) place: usize,
}

impl Aim {
    /// 1 at the wanted level, and 0 at the farthest that there is.
    pub(crate) fn fit(&self, level: f64) -> f64 {
        1.0 - (level - self.level).abs() / self.level.max(1.0 - self.level)
    }

    /// Positive if high sentences suit the aim. A middling aim is suited by whatever pulls back.
    pub(crate) fn lean(&self, level: f64) -> f64 {
        if (self.level - 0.5).abs() < 0.1 { self.level - level } else { self.level - 0.5 }
    }
}

/// At least one aim, in the order of the matcher's traits.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub aims: Vec<Aim>,
}

/// A trait's place, and its level.
type Wish = (usize, f64);

impl Target {
    pub(crate) fn parse(persona: &str, vocabulary: &Vocabulary) -> Result<Self> {
        ensure!(
            persona.len() <= LONGEST_PERSONA,
            "the target is over {LONGEST_PERSONA} bytes long"
        );
        let traits = &vocabulary.traits;
        let read = || {
            let wishes = code(persona.trim(), traits).or_else(|| numbers(persona, traits));
            Self::new(wishes.unwrap_or_else(|| clauses(persona, vocabulary))?, traits)
        };
        read().with_context(|| format!("cannot read the target {persona:?}"))
    }

    pub(crate) fn new(mut wishes: Vec<Wish>, traits: &[String]) -> Result<Self> {
        ensure!(!wishes.is_empty(), "it names no trait; {}", advice(traits));
        wishes.sort_by_key(|wish| wish.0);
        wishes.dedup();
        if let Some(pair) = wishes.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            bail!("it gives {} two levels; keep one", traits[pair[0].0]);
        }
        let aim = |(place, level): Wish| Aim { name: traits[place].clone(), level, place };
        Ok(Self { aims: wishes.into_iter().map(aim).collect() })
    }
}

fn advice(traits: &[String]) -> String {
    let (first, all) = (traits.first().map_or("", String::as_str), traits.join(", "));
    format!("write it as \"high {first}\" or \"{first}=0.8\". The traits: {all}")
}

/// A SLOAN code or an MBTI type.
fn code(persona: &str, traits: &[String]) -> Option<Result<Vec<Wish>>> {
    let wish = |(ending, level): (&str, f64)| {
        let column = format!("_{ending}");
        let domain = domain_of_letter(&column).unwrap_or(ending);
        let place = traits.iter().position(|name| name == domain);
        Ok((place.with_context(|| format!("{domain} is not known; {}", advice(traits)))?, level))
    };
    Some(letters_of_type(persona)?.into_iter().map(wish).collect())
}

/// A number for each trait, in order.
fn numbers(persona: &str, traits: &[String]) -> Option<Result<Vec<Wish>>> {
    let levels: Vec<_> = tokens(persona).iter().map(|token| level(token)).collect::<Option<_>>()?;
    let read = || {
        let (count, names) = (traits.len(), traits.join(", "));
        ensure!(levels.len() == count, "give {count} numbers, for {names}; or name the traits");
        levels.into_iter().enumerate().map(|(place, level)| Ok((place, level?))).collect()
    };
    persona.contains(|c: char| c.is_ascii_digit()).then(read)
}

/// `None` unless the token is a number.
fn level(token: &str) -> Option<Result<f64>> {
    let (digits, whole) = token.strip_suffix('%').map_or((token, 1.0), |digits| (digits, 100.0));
    let level = digits.parse::<f64>().ok()? / whole;
    Some(match (0.0..=1.0).contains(&level) {
        true => Ok(level),
        false => Err(anyhow::anyhow!("{token} is out of range; use 0 to 1, or 0% to 100%")),
    })
}

fn clauses(persona: &str, vocabulary: &Vocabulary) -> Result<Vec<Wish>> {
    let mut wishes = Vec::new();
    for clause in persona.split([',', ';', '\n']) {
        wishes.extend(pair(&terms(clause, vocabulary)?, &vocabulary.traits)?);
    }
    Ok(wishes)
}

fn terms(clause: &str, vocabulary: &Vocabulary) -> Result<Vec<Term>> {
    let (tokens, mut terms) = (tokens(clause), Vec::new());
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        // "A" is agreeableness in "A=0.2" and in "high A", and not in "a shy person".
        let is_article = token == "a" && after.first().is_some_and(|next| level(next).is_none());
        let (term, length) = match vocabulary.term(rest) {
            Some((_, 1)) | None if is_article => (Term::Filler, 1),
            Some(found) => found,
            None => {
                let unknown = || format!("{token:?} is not known; {}", advice(&vocabulary.traits));
                (Term::Level(level(token).with_context(unknown)??), 1)
            }
        };
        terms.extend(Some(term).filter(|term| *term != Term::Filler));
        rest = &rest[length..];
    }
    Ok(terms)
}

/// Gives each trait its level, whether levels come before their traits or after them.
fn pair(terms: &[Term], traits: &[String]) -> Result<Vec<Wish>> {
    let wish =
        |place, is_reversed, level: f64| (place, if is_reversed { 1.0 - level } else { level });
    let (mut wishes, mut waiting) = (Vec::new(), Vec::new());
    // A level that came first holds for the nouns after it, and for the adjective right after it.
    let (mut current, mut is_fresh, mut degree) = (None, false, 1.0);
    for &term in terms {
        match term {
            Term::Degree(factor) => degree *= factor,
            Term::Level(plain) => {
                ensure!(!is_fresh, "two levels stand together; give each trait one");
                let level = if degree == 1.0 { plain } else { 0.5 + degree * (plain - 0.5) };
                (is_fresh, degree) = (waiting.is_empty(), 1.0);
                current = is_fresh.then_some(level);
                wishes.extend(waiting.drain(..).map(|(place, low)| wish(place, low, level)));
            }
            Term::Trait { place, is_reversed, is_adjective } => {
                ensure!(is_adjective || degree == 1.0, "say high or low before {}", traits[place]);
                match current.filter(|_| is_fresh || !is_adjective) {
                    Some(level) => wishes.push(wish(place, is_reversed, level)),
                    None if is_adjective => {
                        wishes.push(wish(place, is_reversed, 0.5 + degree / 2.0))
                    }
                    None => waiting.push((place, is_reversed)),
                }
                (is_fresh, degree) = (false, 1.0);
            }
            Term::Filler => {}
        }
    }
    if let Some(&(place, _)) = waiting.first() {
        bail!("{} has no level; say high, low, or a number from 0 to 1", traits[place]);
    }
    ensure!(!is_fresh && degree == 1.0, "a level has no trait; {}", advice(traits));
    Ok(wishes)
}

#[cfg(test)]
mod tests {
    use traitlens_bank::Bank;

    use super::*;

    fn read(persona: &str) -> String {
        match Target::parse(persona, &Vocabulary::new(&Bank::big_five().domains, &[])) {
            Ok(Target { aims }) => {
                let aims = aims.iter().map(|aim| format!("{}{}", &aim.name[..1], aim.level));
                aims.collect::<Vec<_>>().join(" ")
            }
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn one_persona_in_many_spellings() {
        for persona in [
            "high openness, low extraversion",
            "Low Extroversion and high openness to experience.",
            "high in openness but very low on extraversion",
            "openness: high; extraversion: low",
            "openness high extraversion low",
            "an open-minded introvert",
            "a shy person with high openness",
            "highly curious and not outgoing",
            "high openness and introversion",
            "O=1, E=0",
            r#"{"openness": 100%, "extraversion": 0.0}"#,
            "RxxxI",
            "rxxxi",
        ] {
            assert_eq!(read(persona), "o1 e0", "{persona}");
        }
    }

    #[test]
    fn codes_numbers_and_degrees() {
        assert_eq!(read("SCUAN"), "o0 c0 e1 a1 n0");
        assert_eq!(read("INTJ"), "o1 c1 e0 a0");
        assert_eq!(read("0.9, .5, 0.1, 0, 1"), "o0.9 c0.5 e0.1 a0 n1");
        assert_eq!(read("somewhat calm, average A"), "a0.5 n0.25");
        assert_eq!(read("low openness and introverted"), "o0 e0");
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for (persona, cause) in [
            ("", "names no trait"),
            ("XXXXX", "names no trait"),
            ("high opennes", "\"opennes\" is not known"),
            ("high openness, extraversion", "extraversion has no level"),
            ("openness=80", "out of range"),
            ("openness=-1", "out of range"),
            ("openness=nan", "out of range"),
            ("0.1 0.2", "give 5 numbers"),
            ("shy and outgoing", "two levels"),
            ("high", "has no trait"),
        ] {
            assert!(read(persona).contains(cause), "{persona}: {}", read(persona));
        }
    }
}
