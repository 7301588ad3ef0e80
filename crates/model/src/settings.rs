//! Which model to use, from the deployment's settings.

use std::time::Duration;

use url::Url;

const DEFAULT_MODEL: &str = "claude-opus-5-6";
const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];
const DEFAULT_SILENCE_SECONDS: u64 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Anthropic,
    OpenAi,
}

/// Holds the key, so it can be neither printed nor serialised.
#[derive(Clone)]
pub struct Model {
    pub api: Api,
    pub name: String,
    /// How long a response may send nothing before it counts as lost.
    pub silence: Duration,
    pub(crate) effort: Option<String>,
    pub(crate) endpoint: Url,
    pub(crate) key: Option<String>,
}

impl Model {
    /// `None` when there is neither a key nor a base URL. An error names the setting, never its value.
    pub fn from_settings(read: impl Fn(&str) -> Option<String>) -> Result<Option<Self>, String> {
        let setting = |name: &str| read(name).map(|value| value.trim().to_owned()).filter(|v| !v.is_empty());
        let (anthropic_key, openai_key) = (setting("ANTHROPIC_API_KEY"), setting("OPENAI_API_KEY"));
        let base = setting("MODEL_BASE_URL");
        if anthropic_key.is_none() && openai_key.is_none() && base.is_none() {
            return Ok(None);
        }
        let api = match setting("MODEL_API").as_deref() {
            Some("anthropic") => Api::Anthropic,
            None if anthropic_key.is_some() => Api::Anthropic,
            Some("openai") | None => Api::OpenAi,
            Some(_) => return Err("MODEL_API must be anthropic or openai.".into()),
        };
        let (key, key_name, home, path) = match api {
            Api::Anthropic => {
                (anthropic_key, "ANTHROPIC_API_KEY", "https://api.anthropic.com", "v1/messages")
            }
            Api::OpenAi => (openai_key, "OPENAI_API_KEY", "https://api.openai.com/v1", "chat/completions"),
        };
        if key.is_none() && base.is_none() {
            return Err(format!("This MODEL_API needs {key_name} or MODEL_BASE_URL."));
        }
        // The runtime's complaint about a bad header could quote it.
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(format!("{key_name} holds a character that no key has."));
        }
        let endpoint = endpoint(base.as_deref().unwrap_or(home), path)?;
        if key.is_some() && endpoint.scheme() == "http" && !endpoint.host_str().is_some_and(wire::is_loopback)
        {
            return Err(format!("MODEL_BASE_URL must use https to carry {key_name} off this machine."));
        }
        let name = setting("MODEL")
            .or_else(|| (api == Api::Anthropic).then(|| DEFAULT_MODEL.into()))
            .ok_or("MODEL must name the model on an OpenAI-compatible server.")?;
        let effort = setting("MODEL_EFFORT");
        if effort.as_deref().is_some_and(|effort| !EFFORTS.contains(&effort)) {
            return Err(format!("MODEL_EFFORT must be one of {}.", EFFORTS.join(", ")));
        }
        let silence = setting("MODEL_SILENCE_SECONDS")
            .map_or(Some(DEFAULT_SILENCE_SECONDS), |seconds| seconds.parse().ok())
            .filter(|seconds| (1..=3_600).contains(seconds))
            .ok_or("MODEL_SILENCE_SECONDS must be a whole number from 1 to 3600.")?;
        Ok(Some(Self { api, name, silence: Duration::from_secs(silence), effort, endpoint, key }))
    }

    /// What a conversation is tied to: another model or API could not read its history.
    pub fn identity(&self) -> String {
        format!("{:?} {}", self.api, self.name)
    }

    /// Text from the provider, made fit to show. Some providers quote the key in their errors.
    pub(crate) fn quote(&self, text: &str) -> String {
        let text = wire::plain(text);
        let text = self.key.iter().fold(text, |text, key| text.replace(key, "[key]"));
        wire::clip(&text, 500)
    }
}

fn endpoint(base: &str, path: &str) -> Result<Url, &'static str> {
    Url::parse(&format!("{}/{path}", base.trim_end_matches('/')))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .filter(|url| url.username().is_empty() && url.password().is_none())
        .filter(|url| url.query().is_none() && url.fragment().is_none())
        .ok_or("MODEL_BASE_URL must be an http or https URL without credentials or a query.")
}
