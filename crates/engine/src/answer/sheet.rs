//! Fits a result into its budget without losing any of it.

use serde::Serialize;
use serde_json::{Map, Value, json};

/// Chrome's advice for one tool result, in characters.
pub const DRILL_BUDGET: usize = 1_500;

const ENVELOPE: usize = r#"{"ok":true,"stateVersion":4294967295,"data":}"#.len();
const MAX_CUT_NOTE: usize = 70;
const CUT_RESERVE: usize = r#","cut":"","cursor":"o4294967295:99999""#.len() + MAX_CUT_NOTE;
/// Characters in each piece of an item that is too long for any page.
const PIECE: usize = 300;

/// A head that is never cut, then list items from most to least useful.
pub(super) struct Sheet {
    head: Map<String, Value>,
    items: Vec<(&'static str, Value)>,
    /// Tells a later call which observation its cursor continues.
    pub cursor_prefix: String,
    /// The tool that takes the cursor, when it is not the one that was called.
    pub continued_by: Option<&'static str>,
}

impl Sheet {
    pub fn new(head: Value) -> Self {
        let head = if let Value::Object(fields) = without_nulls(head) { fields } else { Map::new() };
        Self { head, items: Vec::new(), cursor_prefix: String::new(), continued_by: None }
    }

    pub fn list(&mut self, field: &'static str, items: impl IntoIterator<Item: Into<Value>>) {
        self.items.extend(items.into_iter().map(|item| (field, without_nulls(item.into()))));
    }

    pub fn render(self, version: u32, offset: usize) -> String {
        let Self { head: mut data, items, cursor_prefix, continued_by } = self;
        let fields: Vec<_> = items.iter().map(|(field, _)| *field).collect();
        let space = DRILL_BUDGET.saturating_sub(ENVELOPE + size(&data));
        let space_if_cut = space.saturating_sub(CUT_RESERVE);

        // Nothing is measured past the first entry that cannot fit.
        let entries = items
            .into_iter()
            .enumerate()
            .flat_map(|(item, (field, value))| Entry::new(item, field, value).split_to_fit(space_if_cut));
        let (mut page, mut used, mut fits_if_cut) = (Vec::<Entry>::new(), 0, 0);
        for entry in entries.skip(offset) {
            let opens = page.iter().all(|earlier| earlier.field != entry.field);
            used += entry.size + if opens { opening(entry.field) } else { 0 };
            fits_if_cut += usize::from(used <= space_if_cut);
            page.push(entry);
            if used > space {
                break;
            }
        }
        if let Some(first_cut) = page.get(fits_if_cut).filter(|_| used > space) {
            let cut = fields.get(first_cut.item..).unwrap_or_default();
            data.insert("cut".into(), cut_note(cut, continued_by).into());
            if continued_by.is_none() {
                data.insert("cursor".into(), format!("{cursor_prefix}{}", offset + fits_if_cut).into());
            }
            page.truncate(fits_if_cut);
        }
        for Entry { field, value, .. } in page {
            if let Value::Array(list) = data.entry(field).or_insert_with(|| json!([])) {
                list.push(value);
            }
        }
        format!(r#"{{"ok":true,"stateVersion":{version},"data":{}}}"#, Value::Object(data))
    }
}

/// An item, or a piece of one, as a page holds it. A cursor counts these.
struct Entry {
    /// The item's place in the sheet.
    item: usize,
    field: &'static str,
    value: Value,
    /// With its comma.
    size: usize,
}

impl Entry {
    fn new(item: usize, field: &'static str, value: Value) -> Self {
        Self { item, field, size: size(&value) + 1, value }
    }

    /// The pieces are of its JSON, any of which may be someone else's text.
    fn split_to_fit(self, space: usize) -> Vec<Self> {
        if self.size + opening(self.field) <= space {
            return vec![self];
        }
        let characters: Vec<char> = self.value.to_string().chars().collect();
        let pieces = characters.chunks(PIECE).map(|piece| json!({ "untrusted": String::from_iter(piece) }));
        pieces.map(|piece| Self::new(self.item, "longItemPieces", piece)).collect()
    }
}

/// Characters as a browser counts them.
pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

fn size(value: &impl Serialize) -> usize {
    length(&serde_json::to_string(value).unwrap_or_default())
}

fn opening(field: &str) -> usize {
    field.len() + r#","":[]"#.len()
}

/// Says how many items were left out, and from which lists.
fn cut_note(fields: &[&str], continued_by: Option<&str>) -> String {
    let mut note = format!("{} more", fields.len());
    if let Some(tool) = continued_by {
        return format!("{note}, in {tool}");
    }
    let mut joint = ": ";
    for field in fields.chunk_by(|a, b| a == b).filter_map(|same| same.first()) {
        if note.len() + joint.len() + field.len() >= MAX_CUT_NOTE {
            return note + "…";
        }
        note.extend([joint, field]);
        joint = ", ";
    }
    note
}

fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, value| !value.is_null());
    }
    value
}
