use anyhow::Result;
use traitlens_progress::Progress;
use traitlens_read::{AuthorLabels, LabelKind, Table};

fn join(table: &str, authors: &[&str], columns: &[&str]) -> Result<AuthorLabels> {
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let table = Table::from_bytes("labels.csv", table.as_bytes(), columns)?;
    AuthorLabels::from_table(&table, None, &owned(columns), &owned(authors), &Progress::silent())
}

#[test]
fn each_kind_of_label_is_recognised() {
    let table = "code;shy;worry;sex;type;sloan\na;Y;1,5;F;INTJ-A;RLUEI\nb;n;NA;m;esxp;SCXAN\n";
    let labels = join(table, &["b", "a"], &[]).unwrap();
    let found =
        |name| labels.get(name).map(|label| (label.kind.clone(), label.values.clone())).unwrap();
    assert_eq!(found("shy"), (LabelKind::YesNo, vec![Some(0.0), Some(1.0)]));
    assert_eq!(found("worry"), (LabelKind::Continuous, vec![None, Some(1.5)]));
    assert_eq!(
        found("sex"),
        (LabelKind::Classes(vec!["F".into(), "m".into()]), vec![Some(1.0), Some(0.0)])
    );
    assert_eq!(found("type_E"), (LabelKind::Mbti, vec![Some(1.0), Some(0.0)]));
    assert_eq!(found("type_F").1, [None, Some(0.0)]);
    assert_eq!(found("sloan_neuroticism"), (LabelKind::Sloan, vec![Some(0.0), Some(1.0)]));
}

#[test]
fn unmatched_and_conflicting_authors_are_counted() {
    let labels = join(
        "author,x\nANN.txt,2\nbob,3\nbob,4\ncy,5\ncy,5.0\nzed,6\n",
        &["ann", "bob", "cy", "dee"],
        &["x"],
    )
    .unwrap();
    assert_eq!(labels.labels[0].values, [Some(2.0), None, Some(5.0), None]);
    assert_eq!((labels.authors_without_row, labels.unknown_authors, labels.conflicts), (1, 1, 1));
}

#[test]
fn ratings_are_not_taken_for_numbered_authors() {
    let labels = join("x,y\n2,7\n2,8\n1,9\n", &["1", "2", "3"], &["y"]).unwrap();
    assert_eq!(labels.labels[0].values, [Some(7.0), Some(8.0), Some(9.0)]);
    let labels = join("x,y\n3,7\n2,8\n1,9\n", &["1", "2", "3"], &["x"]).unwrap();
    assert_eq!(labels.labels[0].values, [Some(3.0), Some(2.0), Some(1.0)]);
}

#[test]
fn a_dirty_score_or_a_strange_table_is_refused() {
    let authors = ["a", "b", "c", "d", "e", "f"];
    let dirty = join("id,x\na,1\nb,2\nc,3\nd,4\ne,5\nf,about 6\n", &authors, &["x"]).unwrap_err();
    assert!(dirty.to_string().contains("author \"f\": \"about 6\""), "{dirty}");
    let strange = join("id,x\nq,1\n", &authors, &["x"]).unwrap_err();
    assert!(strange.to_string().contains("names any of the authors"), "{strange}");
}

#[test]
fn numbered_authors_never_get_a_neighbours_labels() {
    let values = |table| Ok(join(table, &["1", "2", "3"], &["y"])?.labels.remove(0).values);
    for table in [",y\n0,7\n1,8\n2,9\n", "Nr,y\n1,7\n2,8\n3,9\n", "id,y\n3.0,9\n1.0,7\n2.0,8\n"] {
        assert_eq!(values(table).unwrap(), [Some(7.0), Some(8.0), Some(9.0)], "{table}");
    }
    for table in ["Nr,y\n3,7\n1,8\n2,9\n", "id,y\nP3,7\nP1,8\nP2,9\n"] {
        let error: anyhow::Error = values(table).unwrap_err();
        assert!(error.to_string().contains("numbered 1 to 3"), "{error}");
    }
}

#[test]
fn thinking_and_feeling_are_not_true_and_false() {
    let labels = join("id,T/F,smokes\na,T,T\nb,F,F\n", &["a", "b"], &[]).unwrap();
    assert_eq!(labels.labels[0].kind, LabelKind::Classes(vec!["F".into(), "T".into()]));
    assert_eq!(labels.labels[1].kind, LabelKind::YesNo);
}

#[test]
fn points_part_thousands_in_a_table_with_decimal_commas() {
    for (score, income) in [("4,03", 45_779.0), ("4.03", 45.779)] {
        let text = format!("id;score;income\na;{score};45.779\nb;3;950\n");
        let table = Table::from_bytes("q.csv", text.as_bytes(), &[]).unwrap();
        assert_eq!(table.numbers(2).unwrap(), [Some(income), Some(950.0)]);
    }
}
