use model::{Driver, HttpRequest, Meter};

use crate::support::*;

fn request(settings: &[(&str, &str)]) -> HttpRequest {
    let model = configure(settings).unwrap().unwrap();
    Driver::new(&model, &opened(), Meter::default(), 0).request(0).unwrap().0
}

#[test]
fn with_no_key_or_server_there_is_no_model() {
    assert!(configure(&[("MODEL", "claude-opus-4-8"), ("ANTHROPIC_API_KEY", " ")]).unwrap().is_none());
}

#[test]
fn each_key_goes_only_to_its_own_api() {
    let both = [("ANTHROPIC_API_KEY", "first\n"), ("OPENAI_API_KEY", "second")];
    let anthropic = request(&both);
    assert_eq!(anthropic.url, "https://api.anthropic.com/v1/messages");
    assert!(anthropic.headers.contains(&("authorization", "Bearer first".into())));

    let openai = request(&[both[0], both[1], ("MODEL_API", "openai"), ("MODEL", "m")]);
    assert_eq!(openai.url, "https://api.openai.com/v1/chat/completions");
    assert!(openai.headers.contains(&("authorization", "Bearer second".into())));
    assert!(openai.body.contains("max_completion_tokens") && !openai.body.contains("reasoning_effort"));

    let server = ("MODEL_BASE_URL", "http://localhost:9/v1/");
    let local = request(&[both[0], server, ("MODEL_API", "openai"), ("MODEL", "m"), ("MODEL_EFFORT", "low")]);
    assert_eq!(local.url, "http://localhost:9/v1/chat/completions");
    assert!(local.headers.iter().all(|(name, _)| *name != "authorization"));
    assert!(local.body.contains("\"max_tokens\"") && local.body.contains("\"reasoning_effort\":\"low\""));
}

#[test]
fn a_wrong_setting_is_named_and_its_value_is_not() {
    for (name, value) in [
        ("MODEL_API", "gemini"),
        ("MODEL_API", "openai"),
        ("MODEL_EFFORT", "huge"),
        ("MODEL_SILENCE_SECONDS", "-5"),
        ("MODEL_BASE_URL", "localhost:9"),
        ("MODEL_BASE_URL", "http://models.example"),
        ("MODEL_BASE_URL", "https://user:secret@models.example"),
        ("MODEL_BASE_URL", "https://models.example/?key=secret"),
        ("ANTHROPIC_API_KEY", "two\nlines"),
    ] {
        let problem = configure(&[(name, value), ("ANTHROPIC_API_KEY", KEY)]).err().unwrap();
        assert!(problem.contains(name) && !problem.contains(value), "{problem}");
    }
    assert!(configure(&[("OPENAI_API_KEY", KEY)]).err().unwrap().contains("MODEL must"));
}
