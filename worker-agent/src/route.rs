use edge::Outcome;
use wire::Refusal;
use worker::{Method, Request};

pub enum Route {
    Health,
    Turn { conversation: String, number: u32 },
    Delete { conversation: String },
}

impl Route {
    pub fn of(request: &Request) -> Outcome<Self> {
        let path = request.path();
        match (request.method(), &*path.split('/').skip(1).collect::<Vec<_>>()) {
            (Method::Get, ["health"]) => Ok(Self::Health),
            (Method::Post, ["conversations", id, "turns", number]) => Ok(Self::Turn {
                conversation: conversation(id)?,
                number: number.parse().map_err(|_| Refusal::invalid("A turn's number counts from 0"))?,
            }),
            (Method::Delete, ["conversations", id]) => Ok(Self::Delete { conversation: conversation(id)? }),
            _ => Err(edge::no_route()),
        }
    }
}

fn conversation(id: &str) -> Result<String, Refusal> {
    turn::is_conversation_id(id)
        .then(|| id.to_owned())
        .ok_or_else(|| Refusal::invalid("A conversation's id is 1 to 100 letters, digits, - or _"))
}
