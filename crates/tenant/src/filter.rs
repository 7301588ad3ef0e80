//! The filter language: `field eq 'value'`, `contains(field,'value')`, `and`, `or`, `not` and
//! parentheses.

use std::iter::Peekable;
use std::vec::IntoIter;

use serde_json::Value;

const MAX_LENGTH: usize = 5_000;
const MAX_DEPTH: u8 = 32;

/// A field's name, and the dotted path to its values in an item. Paths run through arrays.
pub type Field = (&'static str, &'static str);

pub enum Filter {
    Equals(&'static str, String),
    Contains(&'static str, String),
    Not(Box<Filter>),
    All(Vec<Filter>),
    Any(Vec<Filter>),
}

impl Filter {
    pub fn parse(text: &str, fields: &'static [Field]) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("it is over {MAX_LENGTH} characters"));
        }
        let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), fields };
        let filter = parser.any(0)?;
        parser.tokens.next().map_or(Ok(filter), |token| Err(format!("unexpected {token}")))
    }

    pub fn matches(&self, item: &Value) -> bool {
        match self {
            Self::Equals(path, wanted) => any_text(item, path, &|text| text == wanted),
            Self::Contains(path, wanted) => any_text(item, path, &|text| text.contains(wanted.as_str())),
            Self::Not(filter) => !filter.matches(item),
            Self::All(filters) => filters.iter().all(|filter| filter.matches(item)),
            Self::Any(filters) => filters.iter().any(|filter| filter.matches(item)),
        }
    }
}

fn any_text(value: &Value, path: &str, test: &dyn Fn(&str) -> bool) -> bool {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        Value::Array(items) => items.iter().any(|item| any_text(item, path, test)),
        // A host matches by its name, its GUID or an address.
        Value::Object(fields) if path.is_empty() => fields.values().any(|value| any_text(value, "", test)),
        Value::Object(fields) => fields.get(key).is_some_and(|value| any_text(value, rest, test)),
        Value::String(text) => path.is_empty() && test(text),
        Value::Number(number) => path.is_empty() && test(&number.to_string()),
        Value::Null | Value::Bool(_) => false,
    }
}

/// A string keeps its opening quote, which tells it from a word.
fn tokens(text: &str) -> Result<Vec<String>, String> {
    if text.matches('\'').count() % 2 == 1 {
        return Err("a quote is not closed".into());
    }
    let mut tokens = Vec::new();
    for (position, part) in text.split('\'').enumerate() {
        if position % 2 == 1 {
            tokens.push(format!("'{part}"));
        } else {
            let spaced = part.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
            tokens.extend(spaced.split_whitespace().map(str::to_owned));
        }
    }
    Ok(tokens)
}

struct Parser {
    tokens: Peekable<IntoIter<String>>,
    fields: &'static [Field],
}

impl Parser {
    fn any(&mut self, depth: u8) -> Result<Filter, String> {
        let mut alternatives = Vec::new();
        loop {
            let mut terms = vec![self.term(depth)?];
            while self.take("and") {
                terms.push(self.term(depth)?);
            }
            alternatives.push(Filter::All(terms));
            if !self.take("or") {
                return Ok(Filter::Any(alternatives));
            }
        }
    }

    fn term(&mut self, depth: u8) -> Result<Filter, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        if self.take("not") {
            return Ok(Filter::Not(Box::new(self.term(depth + 1)?)));
        }
        let filter = if self.take("(") {
            self.any(depth + 1)?
        } else if self.take("contains") {
            self.require("(")?;
            Filter::Contains(self.field()?, self.value_after(",")?)
        } else {
            return Ok(Filter::Equals(self.field()?, self.value_after("eq")?));
        };
        self.require(")").map(|()| filter)
    }

    fn field(&mut self) -> Result<&'static str, String> {
        let name = self.tokens.next().ok_or("expected a field")?;
        let field = self.fields.iter().find(|(known, _)| *known == name);
        field.map(|(_, path)| *path).ok_or_else(|| format!("{name} is not a field here"))
    }

    fn value_after(&mut self, separator: &str) -> Result<String, String> {
        self.require(separator)?;
        let value = self.tokens.next().and_then(|token| token.strip_prefix('\'').map(str::to_owned));
        value.ok_or_else(|| "expected a value in single quotes".into())
    }

    fn take(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| token.eq_ignore_ascii_case(word)).is_some()
    }

    fn require(&mut self, word: &str) -> Result<(), String> {
        self.take(word).ok_or_else(|| format!("expected {word}"))
    }
}
