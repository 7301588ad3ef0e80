//! A stateless MCP server for tools, over Streamable HTTP. Pure: the caller supplies the headers,
//! the body and the tools. No handshake is remembered, so a bare `tools/call` works too.

mod reply;
mod revision;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};
use wire::tool::Tool;

use reply::{Failure, Message};
pub use reply::{Reply, ToolResult};
use revision::{CLASSIC, Era, STATELESS};

pub const MAX_BODY_BYTES: usize = 512 * 1024;
pub const MAX_BATCH: usize = 16;

/// The request headers that the protocol gives a meaning.
#[derive(Clone, Debug, Default)]
pub struct Headers {
    pub accept: Option<String>,
    pub protocol_version: Option<String>,
    pub method: Option<String>,
    pub name: Option<String>,
}

impl Headers {
    pub fn read(header: impl Fn(&str) -> Option<String>) -> Self {
        Self {
            accept: header("accept"),
            protocol_version: header("mcp-protocol-version"),
            method: header("mcp-method"),
            name: header("mcp-name"),
        }
    }
}

/// The tools that one credential may use.
pub trait Tools {
    /// Ends the whole HTTP request, as a bad credential does.
    type Error;
    /// Tells a model what these tools are for.
    const INSTRUCTIONS: &'static str;
    /// Frames a call's result as one server-sent event, when the client accepts that.
    const STREAMS: bool = false;

    fn list(&self) -> impl Future<Output = Result<Vec<Tool>, Self::Error>>;

    /// `None` when there is no such tool.
    fn call(
        &self,
        name: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<Option<ToolResult>, Self::Error>>;
}

/// Answers one POST.
pub async fn handle<T: Tools>(tools: &T, headers: &Headers, body: &[u8]) -> Result<Reply, T::Error> {
    let request = match serde_json::from_slice(body) {
        Ok(Value::Array(batch)) => return handle_batch(tools, headers, &batch).await,
        Ok(request) => request,
        Err(error) => return Ok(Reply::json(&Failure::unparseable(&error).into())),
    };
    let streams = T::STREAMS
        && request.get("method").is_some_and(|method| method == "tools/call")
        && headers.accept.as_deref().is_some_and(|accept| accept.contains("text/event-stream"));
    Ok(match answer(tools, headers, &request).await? {
        Some(message) if streams && message.status() == 200 => Reply::event(&message),
        Some(message) => Reply::json(&message),
        None => Reply::accepted(),
    })
}

async fn handle_batch<T: Tools>(tools: &T, headers: &Headers, batch: &[Value]) -> Result<Reply, T::Error> {
    if !revision::allows_batches(headers) || !(1..=MAX_BATCH).contains(&batch.len()) {
        let problem = format!("A batch needs revision 2025-03-26 and 1 to {MAX_BATCH} messages.");
        return Ok(Reply::json(&Failure::invalid_request(problem).into()));
    }
    let mut messages = Vec::new();
    for request in batch {
        messages.extend(answer(tools, headers, request).await?);
    }
    Ok(if messages.is_empty() { Reply::accepted() } else { Reply::batch(&messages) })
}

/// `None` for a notification or a client's response, which get no answer.
async fn answer<T: Tools>(
    tools: &T,
    headers: &Headers,
    request: &Value,
) -> Result<Option<Message>, T::Error> {
    let versioned = request.get("jsonrpc").is_some_and(|version| version == "2.0");
    let method = request.get("method").and_then(Value::as_str);
    let id = request.get("id").filter(|id| id.is_string() || id.is_i64() || id.is_u64());
    let is_response = request.get("result").or(request.get("error")).is_some();
    let outcome = match (versioned, method, id) {
        (true, Some(method), Some(_)) => {
            let params = request.get("params").unwrap_or(&Value::Null);
            match revision::era(headers, method, params) {
                Ok(era) => dispatch(tools, era, method, params).await?,
                Err(failure) => Err(failure),
            }
        }
        (true, Some(_), None) if request.get("id").is_none() => return Ok(None),
        (true, None, _) if is_response => return Ok(None),
        _ => Err(Failure::invalid_request(
            "A request needs jsonrpc \"2.0\", a method, and a string or an integer as its id.",
        )),
    };
    Ok(Some(Message::new(id.cloned(), outcome)))
}

async fn dispatch<T: Tools>(
    tools: &T,
    era: Era,
    method: &str,
    params: &Value,
) -> Result<Result<reply::Success, Failure>, T::Error> {
    let capabilities = json!({ "tools": {} });
    Ok(match (method, era) {
        ("initialize", Era::Classic) => {
            let wanted = params.get("protocolVersion").and_then(Value::as_str);
            let version = wanted.filter(|wanted| CLASSIC.contains(wanted)).or(CLASSIC.first().copied());
            Ok(era.plain(json!({
                "protocolVersion": version,
                "capabilities": capabilities,
                "serverInfo": revision::server_info(),
                "instructions": T::INSTRUCTIONS,
            })))
        }
        ("ping", Era::Classic) => Ok(era.plain(json!({}))),
        ("server/discover", Era::Stateless) => Ok(era.cacheable(json!({
            "supportedVersions": [STATELESS],
            "capabilities": capabilities,
            "instructions": T::INSTRUCTIONS,
        }))),
        ("tools/list", _) => {
            let listed: Vec<Value> = tools.list().await?.iter().map(|tool| describe(tool, era)).collect();
            Ok(era.cacheable(json!({ "tools": listed })))
        }
        ("tools/call", _) => call(tools, params).await?.map(|result| era.called(result)),
        _ => Err(Failure::no_such_method(method, era)),
    })
}

async fn call<T: Tools>(tools: &T, params: &Value) -> Result<Result<ToolResult, Failure>, T::Error> {
    let arguments = params.get("arguments").filter(|given| !given.is_null()).cloned().unwrap_or(json!({}));
    let (Some(name), true) = (params.get("name").and_then(Value::as_str), arguments.is_object()) else {
        return Ok(Err(Failure::invalid_params("A call needs a name, and an object as its arguments.")));
    };
    let result = tools.call(name, arguments).await?;
    Ok(result.ok_or_else(|| Failure::invalid_params(format!("Unknown tool: {}", reply::quoted(name)))))
}

fn describe(tool: &Tool, era: Era) -> Value {
    let mut described = json!({
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
        // MCP takes a tool to be destructive and open-world unless it is told otherwise.
        "annotations": {
            "readOnlyHint": tool.annotations.read_only_hint,
            "destructiveHint": tool.annotations.consequential_hint,
            "openWorldHint": false,
        },
    });
    if let (Era::Classic, Some(fields)) = (era, described.as_object_mut()) {
        fields.insert("execution".into(), json!({ "taskSupport": "forbidden" }));
    }
    described
}
