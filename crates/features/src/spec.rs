//! Reads a group's name, such as `words:1-3:tf:max=1500`.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use traitlens_encoder::DEFAULT_ENCODER;
use traitlens_learn::Learner;
use traitlens_progress::Progress;
use traitlens_vectors::{DEFAULT_SET, word_lists};

use crate::Group;
use crate::cues::Detail;
use crate::group::Kind;
use crate::lexicon::Lexicon;
use crate::ngrams::{Form, NGrams, Preparation};
use crate::vocabulary::Weighting;

/// Longer runs of words would put people's sentences into a model file.
const LONGEST_WORD_NGRAM: usize = 5;
const LONGEST_CHARACTER_NGRAM: usize = 8;
const FORMS: [(&str, Form); 4] = [
    ("stems", Form::Stems),
    ("lemmas", Form::Lemmas),
    ("verbs", Form::Verbs),
    ("tags", Form::Tags),
];

pub const GROUP_HELP: &str = "\
Feature groups (options follow a colon, as in words:1-3:stems:tf:max=1500):
  words:1-2, chars:2-4  n-grams; options counts, tf, tfidf, max=N, stems, lemmas, verbs, tags,
                        no-stop-words, no-nouns, no-punctuation
  function-words        the built-in lexicon
  lexicon:FILE          LIWC .dic or .dicx, Empath, NRC, VADER, or a table of word norms
  style                 lengths, readability, spelling, parts of speech, named entities
  activity, subreddits  when and where an author posts, and the posts' scores
  topics:50             LDA topics
  embeddings:3000       sentence embeddings of that many words an author; option encoder=NAME
  cues:20000            the detector's domain and facet scores in that many words an author; option
                        counts for counts of cues, or pca for 20 principal components of those
  vectors:big-five      likeness to word lists: big-five, disorders or a file; option encoder=NAME
  model:FILE            another model's predictions
  documents:100         for the cnn: embeddings of that many documents an author
  sequence:200          for the lstm: that many words an author
Any group but a lexicon or a model also takes pca=N, and dialogue or action for screenplays.";

/// The options that have not been used yet.
struct Options<'a>(Vec<&'a str>);

impl<'a> Options<'a> {
    fn take<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (at, value) =
            self.0.iter().enumerate().find_map(|(at, &option)| Some((at, read(option)?)))?;
        self.0.remove(at);
        Some(value)
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take(|option| {
            choices
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(option))
                .map(|choice| choice.1)
        })
    }

    fn flag(&mut self, name: &str) -> bool {
        self.one_of(&[(name, ())]).is_some()
    }

    /// A number above zero after `prefix`.
    fn number(&mut self, prefix: &str) -> Option<usize> {
        self.take(|option| option.strip_prefix(prefix)?.parse().ok().filter(|&number| number > 0))
    }

    fn encoder(&mut self) -> String {
        self.take(|option| option.strip_prefix("encoder=")).unwrap_or(DEFAULT_ENCODER).to_owned()
    }

    fn weighting(&mut self) -> Weighting {
        use Weighting::{Counts, Tf, TfIdf};
        self.one_of(&[("counts", Counts), ("tf", Tf), ("tfidf", TfIdf), ("tf-idf", TfIdf)])
            .unwrap_or(TfIdf)
    }

    fn preparation(&mut self) -> Preparation {
        Preparation {
            form: self.one_of(&FORMS).unwrap_or_default(),
            without_stop_words: self.flag("no-stop-words"),
            without_nouns: self.flag("no-nouns"),
            without_marks: self.flag("no-punctuation"),
        }
    }

    fn ngrams(
        &mut self,
        of_characters: bool,
        usual: RangeInclusive<usize>,
        longest: usize,
    ) -> Result<Kind> {
        let range = |option: &str| {
            let (first, last) = option.split_once('-').unwrap_or((option, option));
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        let lengths = self.take(range).unwrap_or(usual);
        ensure!(
            !lengths.is_empty() && *lengths.start() > 0 && *lengths.end() <= longest,
            "the lengths must rise, from 1 to at most {longest}"
        );
        Ok(Kind::NGrams(NGrams {
            of_characters,
            lengths,
            preparation: self.preparation(),
            weighting: self.weighting(),
        }))
    }

    fn topics(&mut self) -> Result<Kind> {
        let count = self.number("").unwrap_or(50);
        ensure!(count <= 1000, "there can be at most 1000 topics");
        let preparation =
            Preparation { without_stop_words: true, without_marks: true, ..self.preparation() };
        Ok(Kind::Topics(
            count,
            NGrams {
                of_characters: false,
                lengths: 1..=1,
                preparation,
                weighting: Weighting::Counts,
            },
        ))
    }

    /// Every option but a setting names a set of word lists.
    fn likeness(&mut self) -> Result<Kind> {
        let mut sets: Vec<String> =
            self.0.extract_if(.., |option| is_word_list(option)).map(str::to_owned).collect();
        if sets.is_empty() {
            sets.push(DEFAULT_SET.to_owned());
        }
        Ok(Kind::Likeness {
            encoder: self.encoder(),
            lists: word_lists(&sets, &Progress::silent())?,
        })
    }

    fn kind(&mut self, name: &'a str) -> Result<Kind> {
        Ok(match &*name.to_lowercase() {
            "words" => self.ngrams(false, 1..=1, LONGEST_WORD_NGRAM)?,
            "stems" | "lemmas" | "verbs" | "tags" => {
                self.0.insert(0, name);
                self.kind("words")?
            }
            "chars" => self.ngrams(true, 2..=4, LONGEST_CHARACTER_NGRAM)?,
            "function-words" => Kind::Lexicon(Lexicon::function_words()),
            "vectors" => self.likeness()?,
            "style" => Kind::Style,
            "activity" => Kind::Activity,
            "subreddits" => Kind::Subreddits(self.weighting()),
            "topics" | "lda" => self.topics()?,
            "embeddings" => {
                Kind::Embeddings { encoder: self.encoder(), words: self.number("").unwrap_or(3000) }
            }
            "documents" => {
                Kind::Documents { encoder: self.encoder(), count: self.number("").unwrap_or(100) }
            }
            "cues" => Kind::Cues {
                detail: self
                    .one_of(&[("counts", Detail::Counts), ("pca", Detail::Components)])
                    .unwrap_or(Detail::Scores),
                words: self.number("").unwrap_or(20_000),
            },
            "sequence" => Kind::Sequence {
                preparation: self.preparation(),
                words: self.number("").unwrap_or(200),
            },
            "lexicon" | "model" => bail!("name its file, as in {name}:FILE"),
            _ => bail!("there is no such group\n\n{GROUP_HELP}"),
        })
    }
}

fn is_word_list(option: &str) -> bool {
    !option.contains('=') && !["action", "dialogue"].contains(&option)
}

fn lexicon_path(name: &str) -> Option<&Path> {
    name.strip_prefix("lexicon:").map(Path::new)
}

impl Group {
    /// Parses a name, and reads the file that it may give.
    pub fn load(name: &str) -> Result<Self> {
        let Some(path) = lexicon_path(name) else {
            return Self::parse(name)
                .with_context(|| format!("cannot use the features \"{name}\""));
        };
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let kind = Kind::Lexicon(Lexicon::read(path)?);
        Ok(Self { title, kind, only_action: None, most_terms: None, components: None })
    }

    /// The files that a name may give.
    pub fn files(name: &str) -> impl Iterator<Item = &Path> {
        let mut options = name.split(':');
        let has_lists = options.next().is_some_and(|kind| kind.eq_ignore_ascii_case("vectors"));
        let lists = options.filter(move |option| has_lists && is_word_list(option));
        lists.map(Path::new).chain(lexicon_path(name))
    }

    /// The one learner that can read the named group, if it is a sequence.
    pub fn only_reader(name: &str) -> Option<Learner> {
        match &*name.split(':').next()?.to_lowercase() {
            "documents" => Some(Learner::Cnn),
            "sequence" => Some(Learner::Lstm),
            _ => None,
        }
    }

    fn parse(name: &str) -> Result<Self> {
        let mut options = Options(name.split(':').collect());
        let first = options.0.remove(0);
        let kind = options.kind(first)?;
        let has_terms = matches!(
            kind,
            Kind::NGrams(_) | Kind::Subreddits(_) | Kind::Topics(..) | Kind::Sequence { .. }
        );
        let group = Self {
            title: name.to_owned(),
            kind,
            only_action: options.one_of(&[("action", true), ("dialogue", false)]),
            most_terms: has_terms.then(|| options.number("max=")).flatten(),
            components: Self::only_reader(name).is_none().then(|| options.number("pca=")).flatten(),
        };
        match options.0.first() {
            Some(option) => {
                bail!("\"{option}\" is not an option of {first}, or repeats one\n\n{GROUP_HELP}")
            }
            None => Ok(group),
        }
    }
}
