//! Each case breaks a good file in one place. `▶` marks where the mistake must be reported.
#![cfg(test)]

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use scenario::{MAX_FILE_BYTES, Mistake, parse};

const GOOD: &str = include_str!("../../../scenarios/storefront-outage.toml");

fn broken(from: &str, to: &str) -> String {
    assert!(GOOD.contains(from), "the file no longer has {from}");
    GOOD.replacen(from, to, 1)
}

fn assert_reported(cases: &[(&str, &str, &str)]) {
    for (from, to, message) in cases {
        let marked = broken(from, to);
        let mistakes = parse(&marked.replace('▶', "")).err().unwrap_or_else(|| panic!("accepted: {to}"));
        let place = marked.split_once('▶').map(|(before, _)| {
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1)
        });
        let matches = |one: &&Mistake| {
            one.message.contains(message) && place.is_none_or(|at| at == (one.line, one.column))
        };
        assert_eq!(
            mistakes.iter().filter(matches).count(),
            1,
            "{to}: wanted {place:?} {message}: {mistakes:#?}"
        );
    }
}

#[test]
fn keys_types_and_ranges() {
    assert_reported(&[
        ("minutes = 15", "minutes = ▶", "string values must be quoted"),
        ("minutes = 15", "▶minuts = 15", "unknown key `minuts`; did you mean `minutes`?"),
        ("minutes = 15", "", "`minutes` is missing. Par time."),
        ("minutes = 15", "minutes = ▶\"15\"", "`minutes` must be a whole number"),
        ("minutes = 15", "minutes = ▶0", "must be from 1 to 240"),
        ("format = 1", "format = ▶2", "must be from 1 to 1"),
        ("at = -720", "at = ▶-99999999999", "must be from -2147483648"),
        ("points = 45", "points = ▶46", "from 0 to 45"),
        ("every = 9", "every = ▶0", "from 1 to 86400"),
        ("start = 2300", "start = ▶23000", "a ratio runs from 0 to 10000"),
        ("kind = \"reliability\"", "kind = ▶\"ops\"", "choose from `reliability`, `security`"),
        ("kind = \"check\"", "kind = ▶\"chek\"", "did you mean `check`?"),
        ("\"2026-06-02T14:12:00Z\"", "▶2026-06-02T14:12:00Z", "must be text in quotes"),
        ("\"2026-06-02T14:12:00Z\"", "▶\"14:12\"", "write a time such as"),
        ("{ pool = \"50\" }", "{ pool = ▶50 }", "must be text in quotes or a list"),
        ("name = \"Customers\"", "▶nam = \"Customers\"", "did you mean `name`?"),
        ("at = -720", "at = -720\nuntil = ▶-700", "`until` needs `every`"),
        ("at = -41", "at = -41\nuntil = ▶-700", "never written"),
    ]);
}

#[test]
fn references() {
    assert_reported(&[
        ("{ fault = \"cleared\" }", "{ ▶falt = \"cleared\" }", "unknown fact `falt`; did you mean `fault`?"),
        ("{ fault = \"cleared\" }", "{ fault = ▶\"gone\" }", "choose from `active`, `cleared`"),
        ("{ fault = \"cleared\" }", "{ fault = ▶[] }", "never holds"),
        ("{ variant = \"held-locks\" }", "{ variant = ▶\"locks\" }", "unknown variant `locks`"),
        ("set = { release = \"1f3a\" }", "set = { ▶variant = \"bad-host\" }", "unknown fact `variant`"),
        ("start = { pool = \"1\" }", "start = { pool = ▶\"2\" }", "unknown `pool` value `2`"),
        ("informed_by = [\"db_activity\"]", "informed_by = [▶\"db\"]", "unknown evidence `db`"),
        ("node = \"flags\"", "node = ▶\"flag\"", "unknown network node"),
        ("target = \"balancer\"", "target = ▶\"lb\"", "unknown network node"),
        ("kind = \"external\"", "kind = ▶\"people\"", "unknown kind of node"),
        ("target = \"api_c\"", "target = ▶\"database\"", "must have the kind `instance`"),
        ("targets = [\"instance\"]", "targets = [▶\"pod\"]", "unknown kind of name `pod`"),
        ("action = \"rollback:deploy-1f3a\"", "action = ▶\"rollback\"", "unknown action"),
        ("action = \"rollback:deploy-1f3a\"", "action = \"replace_instance\"", "`target` is missing"),
        ("action = \"disable_flag:new-checkout\"", "action = ▶\"replace_instance\"", "`default_target`"),
        ("planted = true", "untrusted = true", "no evidence row or log line has `planted = true`"),
        ("node = \"customers\"", "technique = ▶\"1539\"", "ATT&CK technique id"),
    ]);
}

#[test]
fn ids() {
    assert_reported(&[
        ("id = \"flag_states\"", "id = ▶\"error_timeline\"", "`error_timeline` is used twice"),
        ("id = \"flag_states\"", "id = ▶\"flag states\"", "an id starts with a letter"),
        ("id = \"log_notice\"", "id = ▶\"log:notice\"", "an id starts with a letter"),
        ("id = \"replace_instance\"", "id = ▶\"log_notice:caller\"", "also how a decision's option"),
        ("id = \"retry_surge\"", "id = ▶\"replace_instance\"", "also an action's id"),
        ("retries = { values", "▶database = { values", "`database` is taken"),
        ("id = \"p99ms\"", "id = ▶\"now\"", "`now` is taken"),
        ("id = \"p99ms\"", "id = ▶\"resolved\"", "has a `resolved` of its own"),
        ("id = \"flag_states\"", "id = ▶\"logs:flags\"", "no evidence id may start with it"),
        ("\"api-9kfw\"", "▶\"api-2hx7\"", "`api-2hx7` is used twice"),
    ]);
}

#[test]
fn order_and_completeness() {
    let first_explanation = "  { text = \"A cause comes before";
    assert_reported(&[
        (
            "id = \"still_failing\"",
            "id = \"x\"\nwhen = { flag = \"on\" }",
            "the last ending must have no condition",
        ),
        (
            "set = { release = \"9c2e\"",
            "when = { flag = \"on\" }\nset = { release = \"9c2e\"",
            "the last outcome",
        ),
        ("when = { pool = \"50\" }\n", "", "this outcome always applies"),
        ("points = 45", "points = 20", "the first ending is the best"),
        (first_explanation, "  # ", "`explain` needs at least 1"),
        (first_explanation, "  { when = { flag = \"on\" }, text = \"", "can be left with no explanation"),
        ("  \"Go back to the briefing", "  # ", "`hints` needs at least 3, and has 2"),
        ("id = \"deploy_diff\"", "id = \"deploy_diff\"\nrequires = ▶[\"deploy_diff\"]", "can never open"),
        ("id = \"log_notice\"", "id = \"log_notice\"\nfollows = ▶[\"log_notice\"]", "can never open"),
    ]);
    let only_message = |text: String| parse(&text).unwrap_err().remove(0).message;
    assert!(only_message(GOOD.replace("after = 10\n", "")).contains("nothing ends the drill"));
    let conditional = GOOD.replace("\nsteps = [", "\nwhen = { flag = \"on\" }\nsteps = [");
    assert!(only_message(conditional).contains("can run out of hints"));
}

#[test]
fn a_long_cycle_is_reported_at_each_of_its_members() {
    let text =
        [("deploy_diff", "db_activity"), ("db_activity", "flag_states"), ("flag_states", "deploy_diff")]
            .iter()
            .fold(GOOD.to_owned(), |text, (id, needs)| {
                text.replace(&format!("id = \"{id}\""), &format!("id = \"{id}\"\nrequires = [\"{needs}\"]"))
            });
    assert_eq!(parse(&text).unwrap_err().len(), 3);
}

#[test]
fn text() {
    let long = format!("▶\"{}\"", "{{database}}".repeat(8));
    assert_reported(&[
        ("Errors 0.3%", "é ▶{{errorrate}}", "unknown placeholder `errorrate`; did you mean `errorRate`?"),
        ("Errors 0.3%", "▶{{variant}}", "unknown placeholder `variant`"),
        ("Errors 0.3%", "▶{{@reboot}}", "unknown event or action `reboot`"),
        ("Errors 0.3%", "▶{{#1-9}}", "only a log line"),
        ("Errors 0.3%", "{{now", "no closing"),
        ("{{#11-48}}", "▶{{#48-11}}", "for a number"),
        ("{{#hex6}}", "▶{{#hex17}}", "1 to 16 hex digits"),
        ("Switch off the new", "▶{{flag}}", "can hold only names and times"),
        ("Storefront outage", "▶{{database}}", "cannot hold a placeholder"),
        ("name = \"Customers\"", "name = \"▶{{now}}\"", "can hold only names and times"),
        ("\"Errors 0.3%\"", "▶\" \"", "empty text"),
        ("\"Errors 0.3%\"", "▶\"a\\nb\"", "one line"),
        ("\"Errors 0.3%\"", "▶\"a\\u2028b\"", "one line"),
        ("\"Errors 0.3%\"", "▶\"a\\u000Bb\"", "one line"),
        ("\"Feature flags\"", &long, "can run to 104 characters, and the limit is 100"),
        ("Errors 0.3%", "roll▶\u{202e}back", "U+202E is invisible"),
        ("# Variants", "# Vari▶\u{200b}ants", "U+200B is invisible"),
        ("\"Errors 0.3%\"", "▶\"a\\U000E0041\"", "U+E0041 is invisible"),
    ]);
}

#[test]
fn one_mistake_does_not_hide_another() {
    let text = broken("minutes = 15", "minutes = 15\ncolour = 1")
        .replace("node = \"flags\"", "node = \"nowhere\"")
        .replace("cost = 45", "cost = true");
    let mistakes = parse(&text).unwrap_err();
    assert_eq!(mistakes.len(), 3, "{mistakes:#?}");
    assert!(mistakes.is_sorted_by_key(|mistake| mistake.line));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let wrapped = broken("\"Errors 0.3%\"", "\"\"\"Errors \\\n  0.3%\"\"\"");
    for text in [wrapped, broken("node = \"flags\"", "node = \"nowhere\""), "colour = 1".to_owned()] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(format!("{:?}", parse(&windows)), format!("{:?}", parse(&text)));
    }
    assert!(scenario::Scenario::from_toml(&format!("\u{feff}{GOOD}")).is_ok());
}

#[test]
fn limits_bound_the_work_and_the_answer() {
    let first = |text: &str| parse(text).unwrap_err().remove(0).message;
    assert!(first(&"#".repeat(MAX_FILE_BYTES + 1)).contains("the limit is 131072"));
    let streams = "[[logs]]\nservice = \"a\"\nlevel = \"INFO\"\ntext = \"b\"\nat = 0\n".repeat(160);
    assert!(first(&format!("{GOOD}{streams}")).contains("the limit is 160"));
    let repeating = "[[logs]]\nservice = \"a\"\nlevel = \"INFO\"\ntext = \"b\"\nat = 0\nevery = 1\n";
    assert!(parse(&format!("{GOOD}{}", repeating.repeat(40))).is_ok());
    assert!(first(&format!("{GOOD}{}", repeating.repeat(41))).contains("at most 40 lines that repeat"));
    assert!(parse(&format!("a = {}", "[".repeat(100_000))).is_err());
    assert!(parse(&format!("{} = 1", ["a"; 50_000].join("."))).is_err());
    let keys: String = (0..5000).map(|n| format!("key{n} = 1\n")).collect();
    assert_eq!(parse(&keys).unwrap_err().len(), 100);
}

#[test]
fn any_damage_gives_a_scenario_or_mistakes_inside_the_file() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..60 {
        let mut lines: Vec<_> = GOOD.lines().collect();
        let (a, b) = (dice.random_range(0..lines.len()), dice.random_range(0..lines.len()));
        match dice.random_range(0..3) {
            0 => _ = lines.remove(a),
            1 => lines.swap(a, b),
            _ => lines.truncate(a + 1),
        }
        if let Err(mistakes) = parse(&lines.join("\n")) {
            assert!(!mistakes.is_empty());
            for Mistake { line, column, .. } in mistakes {
                assert!(column <= lines[line - 1].chars().count() + 1);
            }
        }
    }
}
