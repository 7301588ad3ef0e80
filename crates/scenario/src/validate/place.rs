use std::cell::RefCell;
use std::collections::BTreeSet;

use toml::Spanned;
use toml::de::DeValue;

use super::Mistake;

const MAX_MISTAKES: usize = 100;
const MAX_MESSAGE_CHARS: usize = 400;

/// Messages by byte offset.
#[derive(Default)]
pub struct Report(RefCell<BTreeSet<(usize, String)>>);

impl Report {
    pub fn add(&self, offset: usize, message: &str) {
        if !self.is_full() {
            // Messages quote the file, and end up in terminals and pages.
            self.0.borrow_mut().insert((offset, wire::clip(&wire::plain(message), MAX_MESSAGE_CHARS)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn is_full(&self) -> bool {
        self.0.borrow().len() >= MAX_MISTAKES
    }

    pub fn into_mistakes(self, text: &str) -> Vec<Mistake> {
        let locate = |(offset, message)| {
            let before: &str = text.get(..offset).unwrap_or(text);
            let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
            Mistake { line: before.matches('\n').count() + 1, column, message }
        };
        self.0.into_inner().into_iter().map(locate).collect()
    }
}

/// A place in the file. Where nothing is written it has no value, and stands at its parent.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub value: Option<&'a DeValue<'a>>,
    /// The key it is under.
    pub name: &'a str,
    offset: usize,
    name_offset: usize,
    source: &'a str,
    report: &'a Report,
}

impl<'a> Place<'a> {
    pub fn root(root: &'a Spanned<DeValue<'a>>, source: &'a str, report: &'a Report) -> Self {
        Self { value: Some(root.get_ref()), name: "", offset: 0, name_offset: 0, source, report }
    }

    pub fn key(self, name: &'a str) -> Self {
        let found = self.table().and_then(|table| table.get_key_value(name));
        found.map_or(Self { value: None, name, ..self }, |(name, value)| self.entry(name, value))
    }

    /// The values of a table.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        self.table().into_iter().flatten().map(move |(name, value)| self.entry(name, value))
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value {
            Some(DeValue::Array(items)) => items.iter().map(|item| self.holding(item)).collect(),
            Some(_) => vec![self],
            None => Vec::new(),
        }
    }

    pub fn list(self, name: &'a str) -> Vec<Self> {
        self.key(name).items()
    }

    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn text(self) -> Option<&'a str> {
        self.value?.as_str()
    }

    pub fn number(self) -> Option<i64> {
        let number = self.value?.as_integer()?;
        i64::from_str_radix(number.as_str(), number.radix()).ok()
    }

    pub fn is_true(self) -> bool {
        self.value.and_then(DeValue::as_bool) == Some(true)
    }

    /// The same value, with its mistakes reported at its key.
    pub fn at_name(self) -> Self {
        Self { offset: self.name_offset, ..self }
    }

    /// The same value, with its mistakes reported where `part` of it is written.
    pub fn at_part(self, part: &str) -> Self {
        let line = self.source.get(self.offset..).and_then(|rest| rest.lines().next());
        let skip = line.filter(|_| !self.report.is_full()).and_then(|line| line.find(part));
        Self { offset: self.offset + skip.unwrap_or(0), ..self }
    }

    pub fn wrong(self, message: &str) {
        self.report.add(self.offset, message);
    }

    /// Reports `found` unless it is among `known`, and says what may have been meant.
    pub fn among(self, what: &str, found: &str, known: &[&str]) -> bool {
        let is_known = known.contains(&found);
        if !is_known && !self.report.is_full() {
            let found = wire::clip(found, 60);
            self.wrong(&format!("unknown {what} `{found}`; {}", suggestion(&found, known)));
        }
        is_known
    }

    /// Checks that each id written here is among `known`.
    pub fn refers_to(self, what: &str, known: &[&str]) {
        for item in self.items() {
            if let Some(id) = item.text() {
                item.among(what, id, known);
            }
        }
    }

    fn table(self) -> Option<&'a toml::de::DeTable<'a>> {
        self.value?.as_table()
    }

    fn entry(self, name: &'a Spanned<toml::de::DeString<'a>>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { name: name.get_ref(), name_offset: name.span().start, ..self.holding(value) }
    }

    fn holding(self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { value: Some(value.get_ref()), offset: value.span().start, ..self }
    }
}

fn suggestion(found: &str, known: &[&str]) -> String {
    let likeness =
        |one: &str| strsim::jaro_winkler(&found.to_lowercase(), &wire::clip(one, 60).to_lowercase());
    let closest = known.iter().map(|one| (likeness(one), one)).max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((likeness, one)) if likeness > 0.85 => format!("did you mean `{one}`?"),
        Some(_) => format!("choose from `{}`", known.join("`, `")),
        None => "the file defines none".to_owned(),
    }
}
