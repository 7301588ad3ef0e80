//! What leaves a room: its report, history and signed record.

use std::rc::Rc;

use edge::Outcome;
use engine::api::History;
use futures_util::{StreamExt, stream};
use serde_json::json;
use serde_json::value::RawValue;
use worker::Response;

use super::host::Host;
use crate::records;

const PAGE: u32 = 500;
/// A report's timeline holds the latest this many entries. The record has them all.
const REPORT_ENTRIES: u32 = 5_000;

impl Host {
    pub(super) fn report(&self, as_json: bool) -> Outcome<Response> {
        self.with(|live| {
            let feed = self.feed(live, REPORT_ENTRIES)?;
            if !as_json {
                return edge::text(200, "text/markdown; charset=utf-8", live.room.markdown(&feed));
            }
            let view = engine::view::View { feed, ..live.room.view() };
            edge::json(200, &json!({ "debrief": live.room.debrief().ok(), "run": view }))
        })
    }

    pub(super) fn history(&self, from: u32) -> Outcome<Response> {
        let entries =
            self.with(|live| Ok(live.room.require_ended().map(|()| live.room.state().entries)?))?;
        let to = from.saturating_add(PAGE);
        let patches =
            self.store.patches(from, to)?.into_iter().map(RawValue::from_string).collect::<Result<_, _>>()?;
        edge::json(200, &History { patches, next: (to < entries).then_some(to) })
    }

    /// Streamed a page at a time, since a long log would not fit beside the other rooms.
    pub(super) fn record(self: &Rc<Self>) -> Outcome<Response> {
        let signer = records::signer(&self.env)?;
        let (empty, entries) = self.with(|live| {
            Ok((serde_json::to_string(&live.room.record(&signer)?)?, live.room.state().entries))
        })?;
        let opening = empty.strip_suffix("]}").unwrap_or_default().to_owned();
        let host = self.clone();
        let pages = stream::iter((0..entries).step_by(PAGE as usize)).map(move |from| {
            let page = host
                .store
                .entries(from, (from + PAGE).min(entries))
                .map_err(|fault| host.refusal(fault).message)?;
            Ok::<_, worker::Error>(format!("{}\n{}", if from == 0 { "" } else { "," }, page.join(",\n")))
        });
        let body = stream::iter([Ok(opening)]).chain(pages).chain(stream::iter([Ok("\n]}\n".to_owned())]));
        Ok(Response::builder().with_header("content-type", "application/json")?.from_stream(body)?)
    }
}
