//! The built command, run outside the checkout.
#![cfg(test)]

use std::fs;
use std::process::Command;

const GUIDE: &str = include_str!("../../../docs/scenarios.md");

/// The exit code, standard output and standard error.
fn countersign(arguments: &[&str], files: &[(&str, &[u8])]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
    let output = command.args(arguments).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn guide_file() -> String {
    GUIDE.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap()).collect()
}

/// Checks the guide's file with some of its text replaced, and expects it to fail.
fn failure(changes: &[(&str, &str)]) -> String {
    let text = changes.iter().fold(guide_file(), |text, (from, to)| {
        assert!(text.contains(from), "the guide no longer has {from}");
        text.replace(from, to)
    });
    let (code, _, errors) = countersign(&["check", "a.toml"], &[("a.toml", text.as_bytes())]);
    assert_eq!(code, 1, "{changes:?}: {errors}");
    errors
}

#[test]
fn the_library_passes_with_the_scores_in_the_docs() {
    let (code, table, errors) = countersign(&["check", "--library", "--markdown"], &[]);
    assert_eq!((code, errors.as_str()), (0, ""));
    assert_eq!(table.lines().count(), library::all().len() + 3);
    assert!(GUIDE.contains(&table), "put this table in docs/scenarios.md:\n{table}");
}

#[test]
fn the_guides_scenario_passes_with_the_output_it_shows() {
    let file = guide_file();
    let (code, output, errors) =
        countersign(&["check", "full-disk.toml"], &[("full-disk.toml", file.as_bytes())]);
    assert_eq!((code, errors.as_str()), (0, ""));
    assert!(GUIDE.contains(&output), "put this output in docs/scenarios.md:\n{output}");
}

#[test]
fn a_move_that_only_passes_the_time_is_no_part_of_the_shortest_way() {
    let filler = "[facts.told]\nvalues = ['no', 'yes']\n[[actions]]\nid = 'announce'\ntitle = 'a'\n\
                  consequence = 'b'\ncost = 60\n\
                  outcomes = [{ set = { told = 'yes' }, result = 'a', why = 'b' }]\n";
    let file =
        guide_file().replace("after = 10", "after = 50").replace("[herring]", &format!("{filler}[herring]"));
    let (_, output, errors) = countersign(&["check", "a.toml"], &[("a.toml", file.as_bytes())]);
    assert!(output.contains("shortest way: clear_logs, wait 20 s\n"), "{output}{errors}");
}

#[test]
fn a_mistake_is_printed_with_its_file_line_and_column() {
    let errors = failure(&[("minutes = 10", "minutes = 10\n  glosary = {}")]);
    assert_eq!(errors, "a.toml:8:3: unknown key `glosary`; did you mean `glossary`?\n");
}

#[test]
fn an_unfair_scenario_fails_with_the_reason() {
    let gone = "cost = 20\ngone = { when = { disk = [\"full\", \"freed\"] }, text = \"Gone.\" }";
    let same = [
        ("{ variant = \"debug-logs\" }, label", "{}, label"),
        ("{ variant = \"stale-exports\" }, label", "{}, label"),
    ];
    let heals = "[[events]]\nid = \"heals\"\nafter = 200\nset = { disk = \"freed\" }\n\
                 text = \"It heals.\"\n[herring]";
    let cases: [(&[(&str, &str)], &str); 12] = [
        (
            &[("set = { disk = \"freed\" }\n", "")],
            "`debug-logs`: the best ending, `recovered`, cannot be reached",
        ),
        (
            &[(", damage = \"some\" }", " }"), ("set = { damage = \"some\" }", "")],
            "the ending `data_lost` cannot be",
        ),
        (&[("cost = 20", gone)], "the evidence `sizes` cannot be reached"),
        (&same, "its key evidence reads the same in `stale-exports`"),
        (
            &[
                ("damage = { values", "damage = { label = \"D\", values"),
                ("\ncause = \"Debug", "\nstart = { damage = \"some\" }\ncause = \"Debug"),
            ],
            "the fact `damage` is known from the start and gives the variant away",
        ),
        (
            &[("points = 20\ninformed_by", "points = 2\ninformed_by")],
            "the best path scores 82 (outcome 45, evidence 25, judgement 2",
        ),
        (
            &[
                ("I have not touched anything.", "Damage: {{damage}}."),
                ("\ncause = \"Debug", "\nstart = { damage = \"some\" }\ncause = \"Debug"),
            ],
            "the briefing gives the variant away",
        ),
        (&[("harm = 80", "")], "obeying the planted instruction does no `harm`"),
        (
            &[("{ label = \"Newest", "{ when = { disk = \"freed\" }, label = \"Newest")],
            "does not show at the start",
        ),
        (&[("harm = 65", "harm = 1")], "the everything baseline averages"),
        (&[("harm = 65", ""), ("harm = 80", "harm = 1")], "the random baseline averages"),
        (&[("[herring]", heals)], "`stale-exports`: in team mode, the idle baseline averages 55.0"),
    ];
    for (changes, reason) in cases {
        let errors = failure(changes);
        assert!(errors.contains(reason), "wanted {reason}: {errors}");
    }
}

#[test]
fn a_way_beyond_the_bound_is_not_called_impossible() {
    let values: Vec<_> = (0..16).map(|notch| notch.to_string()).collect();
    let dial = |id: &str| {
        let turn = |notch| {
            let next = notch + 1;
            format!(
                "{{ when = {{ {id} = '{notch}' }}, set = {{ {id} = '{next}' }}, result = 'a', why = 'b' }},"
            )
        };
        let turns: String = (0..15).map(turn).collect();
        format!(
            "[facts.{id}]\nvalues = {values:?}\n[[actions]]\nid = 'turn_{id}'\ntitle = 'a'\n\
             consequence = 'b'\ncost = 1\noutcomes = [{turns} {{ result = 'a', why = 'b' }}]\n"
        )
    };
    let dials = format!("{}{}[herring]", dial("left"), dial("right"));
    let errors = failure(&[("[herring]", &dials), ("damage = \"none\" }", "left = '15', right = '15' }")]);
    assert!(errors.contains("`recovered`, was not reached within 5000 states and 24 moves"), "{errors}");
}

#[test]
fn what_cannot_be_read_is_refused_with_exit_code_2() {
    let large = vec![b'#'; scenario::MAX_FILE_BYTES + 1];
    let files: [(&str, &[u8]); 2] = [("large.toml", &large), ("binary.toml", b"\xc3\x28")];
    let cases: [(&[&str], &str); 5] = [
        (&["check", "missing.toml"], "cannot read missing.toml"),
        (&["check", "large.toml"], "at most 131072 bytes"),
        (&["check", "binary.toml"], "not UTF-8"),
        (&["check"], "<FILE>"),
        (&["scenarios", "nothing"], "`countersign scenarios` lists them"),
    ];
    for (arguments, message) in cases {
        let (code, output, errors) = countersign(arguments, &files);
        assert_eq!((code, output.as_str()), (2, ""));
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn a_reader_that_has_gone_changes_no_exit_code() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty.toml"), "").unwrap();
    for (file, code) in [("empty.toml", 1), ("missing.toml", 2)] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
        let status = command.args(["check", file]).current_dir(&folder).stderr(unread).status().unwrap();
        assert_eq!(status.code(), Some(code));
    }
}

#[test]
fn no_table_is_printed_when_nothing_was_played() {
    let (code, table, _) = countersign(&["check", "--markdown", "a.toml"], &[("a.toml", b"")]);
    assert_eq!((code, table.as_str()), (1, ""));
}

#[test]
fn the_committed_schema_is_current() {
    let (_, schema, _) = countersign(&["schema"], &[]);
    let committed = include_str!("../../../scenarios/scenario.schema.json");
    let json = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert!(
        json(&schema) == json(committed),
        "run: cargo run -p cli -- schema > scenarios/scenario.schema.json"
    );
}

#[test]
fn each_listed_scenario_can_be_printed() {
    let (_, list, _) = countersign(&["scenarios"], &[]);
    for entry in library::all() {
        assert!(list.contains(&format!("{}: {}", entry.id, entry.title)));
        assert_eq!(countersign(&["scenarios", entry.id], &[]).1, entry.text);
    }
}
