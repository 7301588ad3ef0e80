//! What a file defines, and the checks of what refers to it.

use super::place::Place;

const MAX_ID_CHARS: usize = 48;

pub struct Vocabulary<'a> {
    pub variants: Vec<&'a str>,
    pub evidence: Vec<&'a str>,
    pub actions: Vec<&'a str>,
    pub decisions: Vec<&'a str>,
    /// Each as `decision:option`.
    pub options: Vec<String>,
    pub events: Vec<&'a str>,
    pub metrics: Vec<&'a str>,
    pub nodes: Vec<&'a str>,
    pub names: Place<'a>,
    pub facts: Place<'a>,
}

impl<'a> Vocabulary<'a> {
    /// Also checks that the ids are well formed and distinct.
    pub fn of(file: Place<'a>) -> Self {
        let options = file.list("decisions").into_iter().flat_map(|decision| {
            let id = decision.key("id").text().unwrap_or_default();
            ids(decision.key("options"), "_-").into_iter().map(move |option| format!("{id}:{option}"))
        });
        Self {
            variants: ids(file.key("variants"), "_-"),
            evidence: ids(file.key("evidence"), "_-.:"),
            actions: ids(file.key("actions"), "_-.:"),
            decisions: ids(file.key("decisions"), "_-"),
            options: options.collect(),
            events: ids(file.key("events"), "_-"),
            metrics: ids(file.key("metrics"), "_"),
            nodes: ids(file.key("network").key("nodes"), "_-."),
            names: file.key("names"),
            facts: file.key("facts"),
        }
    }

    pub fn evidence(&self, place: Place) {
        place.refers_to("evidence", &self.evidence);
    }

    pub fn node(&self, place: Place) {
        place.refers_to("network node", &self.nodes);
    }

    pub fn when(&self, when: Place) {
        let never = |place: Place| {
            if place.exists() && place.items().is_empty() {
                place.wrong("an empty list never holds");
            }
        };
        never(when);
        for wanted in when.items().into_iter().flat_map(Place::entries) {
            never(wanted);
            if wanted.name == "variant" {
                wanted.refers_to("variant", &self.variants);
            } else {
                self.fact(wanted);
            }
        }
    }

    /// Checks a table that gives facts their values.
    pub fn set(&self, set: Place) {
        set.entries().for_each(|entry| self.fact(entry));
    }

    /// Checks that a key of `names` has one of `kinds`.
    pub fn target(&self, target: Place, kinds: &[&str]) {
        let Some(key) = target.text() else { return };
        if kinds.is_empty() {
            target.wrong("only an action that lists `targets` can be aimed");
        } else if target.among("name", key, &keys(self.names)) {
            let kind =
                self.names.entries().find(|name| name.name == key).and_then(|name| name.key("kind").text());
            if !kind.is_some_and(|kind| kinds.contains(&kind)) {
                let kinds = kinds.join("` or `");
                target.wrong(&format!(
                    "the name `{key}` must have the kind `{kinds}` to be this action's target"
                ));
            }
        }
    }

    /// A variant in which, at some moment, none of `entries` may apply.
    pub fn uncovered_variant(&self, entries: &[Place]) -> Option<&'a str> {
        let covers = |entry: &Place, variant: &str| {
            let settles = |all: &Place| {
                all.entries().all(|wanted| wanted.name == "variant" && texts(wanted).contains(&variant))
            };
            !entry.key("when").exists() || entry.list("when").iter().any(settles)
        };
        self.variants.iter().copied().find(|variant| !entries.iter().any(|entry| covers(entry, variant)))
    }

    fn fact(&self, entry: Place) {
        match self.facts.entries().find(|fact| fact.name == entry.name) {
            Some(fact) => entry.refers_to(&format!("`{}` value", entry.name), &texts(fact.key("values"))),
            None => _ = entry.at_name().among("fact", entry.name, &keys(self.facts)),
        }
    }
}

pub fn keys<'a>(table: Place<'a>) -> Vec<&'a str> {
    table.entries().map(|entry| entry.name).collect()
}

pub fn texts<'a>(list: Place<'a>) -> Vec<&'a str> {
    list.items().into_iter().filter_map(Place::text).collect()
}

/// The ids of a list's tables, checked.
pub fn ids<'a>(list: Place<'a>, punctuation: &str) -> Vec<&'a str> {
    let places: Vec<_> = list.items().into_iter().map(|item| item.key("id")).collect();
    distinct(&places);
    places.iter().for_each(|place| id(*place, punctuation));
    places.into_iter().filter_map(Place::text).collect()
}

pub fn id(place: Place, punctuation: &str) {
    if let Some(id) = place.text() {
        spelling(place, id, punctuation);
    }
}

pub fn spelling(place: Place, id: &str, punctuation: &str) {
    let well_formed = id.len() <= MAX_ID_CHARS
        && id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c));
    if !well_formed {
        place.wrong(&format!(
            "an id starts with a letter and has at most {MAX_ID_CHARS} letters, digits and any of \
             `{punctuation}`"
        ));
    }
}

pub fn distinct(places: &[Place]) {
    let mut seen = std::collections::BTreeSet::new();
    for place in places {
        if let Some(text) = place.text().filter(|text| !seen.insert(*text)) {
            place.wrong(&format!("`{text}` is used twice"));
        }
    }
}

/// Checks a list in which the first entry that applies wins.
pub fn first_match(entries: &[Place], what: &str, needs_fallback: bool) {
    let always = |entry: &Place| {
        let when = entry.key("when");
        !entry.key("target").exists()
            && (!when.exists() || when.items().iter().any(|all| all.entries().next().is_none()))
    };
    let Some((last, earlier)) = entries.split_last() else { return };
    if let Some(entry) = earlier.iter().find(|entry| always(entry)) {
        entry.wrong(&format!("this {what} always applies, so those after it never do; move it to the end"));
    } else if needs_fallback && !always(last) {
        last.wrong(&format!("the last {what} must have no condition, so that one always applies"));
    }
}

/// Reports each entry that, through its list `key`, waits for itself.
pub fn no_cycles(entries: &[Place], key: &'static str) {
    for entry in entries {
        let Some(id) = entry.key("id").text() else { continue };
        let mut pending = texts(entry.key(key));
        let mut reached = std::collections::BTreeSet::new();
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                let needed = entries.iter().find(|other| other.key("id").text() == Some(next));
                pending.extend(needed.into_iter().flat_map(|other| texts(other.key(key))));
            }
        }
        if reached.contains(id) {
            entry.key(key).wrong(&format!("`{id}` can never open: its `{key}` leads back to itself"));
        }
    }
}
