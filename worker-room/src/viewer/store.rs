//! An account's rows. Tables exist only once the account does, so a guessed id stores nothing.

use edge::{Outcome, Sql};
use replay::frame::Summary;
use wire::graph::Network;
use wire::sha256_hex;
use worker::SqlStorageValue;

const MINUTE_MS: i64 = 60_000;
/// Past this many of one grant, the tokens nearest their end are dropped.
const MAX_TOKENS: i32 = 200;

/// What a token is for.
#[derive(Clone, Copy)]
pub enum Grant {
    /// Tools, topology and networks.
    Api,
    /// One visit to `/login`.
    Login,
    /// A viewer page: its socket and networks, but no tools, so it cannot mint further links.
    Page,
}

impl Grant {
    pub fn lifetime_ms(self) -> i64 {
        match self {
            // Vigil keeps one for 50 minutes.
            Self::Api => 60 * MINUTE_MS,
            Self::Login => 5 * MINUTE_MS,
            Self::Page => 7 * 24 * 60 * MINUTE_MS,
        }
    }

    fn column(self) -> SqlStorageValue {
        match self {
            Self::Api => "api".into(),
            Self::Login => "login".into(),
            Self::Page => "page".into(),
        }
    }
}

pub struct Store(pub Sql);

impl Store {
    pub fn create(&self, password: &str) -> Outcome<()> {
        self.0.run(
            "CREATE TABLE account (password_hash TEXT NOT NULL, loaded TEXT);
             CREATE TABLE tokens (hash TEXT PRIMARY KEY, kind TEXT NOT NULL, expires INTEGER NOT NULL);
             CREATE TABLE networks (id TEXT PRIMARY KEY, summary TEXT NOT NULL, body TEXT NOT NULL);",
            [],
        )?;
        self.0.run("INSERT INTO account VALUES (?, NULL)", [sha256_hex(password).into()])
    }

    pub fn exists(&self) -> Outcome<bool> {
        self.0.has_table("account")
    }

    /// A password is 128 random bits, so a fast hash is enough.
    pub fn has_password(&self, password: &str) -> Outcome<bool> {
        self.0.any("SELECT 1 AS value FROM account WHERE password_hash = ?", [sha256_hex(password).into()])
    }

    pub fn issue(&self, account: &str, grant: Grant) -> Outcome<String> {
        let token = edge::new_token(account)?;
        self.renew(&token, grant)?;
        self.0.run(
            "DELETE FROM tokens WHERE expires <= ? OR hash IN
             (SELECT hash FROM tokens WHERE kind = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)",
            [edge::now().into(), grant.column(), MAX_TOKENS.into()],
        )?;
        Ok(token)
    }

    pub fn renew(&self, token: &str, grant: Grant) -> Outcome<()> {
        let row = [sha256_hex(token).into(), grant.column(), (edge::now() + grant.lifetime_ms()).into()];
        self.0.run("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", row)
    }

    pub fn holds(&self, token: &str, grant: Grant) -> Outcome<bool> {
        let query = "SELECT 1 AS value FROM tokens WHERE hash = ? AND kind = ? AND expires > ?";
        self.0.any(query, [sha256_hex(token).into(), grant.column(), edge::now().into()])
    }

    pub fn revoke(&self, token: &str) -> Outcome<()> {
        self.0.run("DELETE FROM tokens WHERE hash = ?", [sha256_hex(token).into()])
    }

    pub fn loaded(&self) -> Outcome<Option<String>> {
        Ok(self.0.column("SELECT loaded AS value FROM account WHERE loaded IS NOT NULL", [])?.pop())
    }

    pub fn set_loaded(&self, id: Option<&str>) -> Outcome<()> {
        self.0.run("UPDATE account SET loaded = ?", [id.into()])
    }

    pub fn summaries(&self) -> Outcome<Vec<Summary>> {
        let rows: Vec<String> = self.0.column("SELECT summary AS value FROM networks ORDER BY id", [])?;
        rows.iter().map(|row| Ok(serde_json::from_str(row)?)).collect()
    }

    pub fn network(&self, id: &str) -> Outcome<Option<Network>> {
        let row: Option<String> =
            self.0.column("SELECT body AS value FROM networks WHERE id = ?", [id.into()])?.pop();
        Ok(row.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub fn put_network(&self, summary: &Summary, body: String) -> Outcome<()> {
        let row = [summary.network_id.as_str().into(), serde_json::to_string(summary)?.into(), body.into()];
        self.0.run("INSERT OR REPLACE INTO networks VALUES (?, ?, ?)", row)
    }

    /// Whether there was one.
    pub fn delete_network(&self, id: &str) -> Outcome<bool> {
        self.0.any("DELETE FROM networks WHERE id = ? RETURNING 1 AS value", [id.into()])
    }
}
