//! A run's dealings with a tenant, simulated or real. The caller supplies the sending.

mod writes;

use vision_one::{
    Alert, Call, Client, Detection, Error, Indicator, Listed, Page, Request, Response, SuspiciousObject,
    Versioned, parse_time,
};

use crate::{DAY_MS, Lookup, exception_for};

/// Starts the description of a block that no person approved, by which the day's are counted.
const UNATTENDED: &str = "Countersign, unattended";
/// Of 200 items each. The platform holds at most 5,000 exceptions.
const MAX_PAGES: usize = 30;
const MAX_DETECTIONS: usize = 1_000;
pub(crate) const NEWEST_ENTRIES: usize = 50;

pub trait Transport {
    /// `None` when no answer came.
    fn send(&self, request: &Request) -> impl Future<Output = Option<Response>>;
}

pub struct Platform<T> {
    pub client: Client,
    pub transport: T,
}

/// What a run is opened on.
pub struct Dossier {
    pub alert: Versioned<Alert>,
    pub detections: Vec<Detection>,
    pub exceptions: Vec<Listed>,
}

impl<T: Transport> Platform<T> {
    pub async fn call<R>(&self, call: &Call<R>) -> Result<R, Error> {
        let silence = || Error::Uncertain { message: "it did not answer".into() };
        call.decode(&self.transport.send(&call.request).await.ok_or_else(silence)?)
    }

    /// A missing detection could hide that a value came from a mail, so it is all or nothing.
    pub async fn dossier(&self, alert_id: &str) -> Result<Dossier, Error> {
        let alert = self.call(&self.client.get_alert(alert_id)).await?;
        let detections = match self.client.list_detections(&alert.value) {
            Some(call) => self.pages(call, |found| found.len() >= MAX_DETECTIONS).await?,
            None => Vec::new(),
        };
        let exceptions = match self.exceptions().await {
            // A key that may not read them never will, and then the gate lets nothing run unattended.
            Err(Error::Rejected { status: 403, .. }) => Vec::new(),
            exceptions => exceptions?,
        };
        Ok(Dossier { alert, detections, exceptions })
    }

    pub async fn lookup(&self, indicator: Option<&Indicator>, now: i64) -> Lookup {
        let Some(indicator) = indicator else {
            return Lookup { entries: self.newest_entries().await.ok(), ..Lookup::default() };
        };
        let bearing = |all: Vec<Listed>| exception_for(&all, indicator).cloned().into_iter().collect();
        Lookup {
            exceptions: self.exceptions().await.ok().map(bearing),
            entries: self.entry(indicator).await.ok().map(|entry| entry.into_iter().map(brief).collect()),
            unattended_today: self.unattended_since(now - DAY_MS).await.ok(),
        }
    }

    pub async fn newest_entries(&self) -> Result<Vec<SuspiciousObject>, Error> {
        let page = self.call(&self.client.list_blocks()).await?;
        Ok(page.items.into_iter().take(NEWEST_ENTRIES).map(brief).collect())
    }

    async fn exceptions(&self) -> Result<Vec<Listed>, Error> {
        let all = self.pages(self.client.list_exceptions(), |_| false).await?;
        Ok(all.into_iter().map(|exception| exception.object).collect())
    }

    async fn entry(&self, indicator: &Indicator) -> Result<Option<SuspiciousObject>, Error> {
        self.find(self.client.find_block(indicator), |entry| entry.object.is(indicator)).await
    }

    /// The list comes newest first.
    async fn unattended_since(&self, since: i64) -> Result<u32, Error> {
        let is_older = |entry: &SuspiciousObject| {
            parse_time(&entry.last_modified_date_time).is_some_and(|at| at < since)
        };
        let entries =
            self.pages(self.client.list_blocks(), |found| found.last().is_some_and(is_older)).await?;
        let ours =
            entries.iter().filter(|entry| !is_older(entry) && entry.description.starts_with(UNATTENDED));
        Ok(ours.count() as u32)
    }

    async fn find<R>(&self, call: Call<Page<R>>, wanted: impl Fn(&R) -> bool) -> Result<Option<R>, Error> {
        Ok(self.pages(call, |found| found.iter().any(&wanted)).await?.into_iter().find(wanted))
    }

    /// A list that was cut short is an error, since what is missing would be taken for absent.
    async fn pages<R>(
        &self,
        mut call: Call<Page<R>>,
        enough: impl Fn(&[R]) -> bool,
    ) -> Result<Vec<R>, Error> {
        let mut found = Vec::new();
        for _ in 0..MAX_PAGES {
            let page = self.call(&call).await?;
            found.extend(page.items);
            match page.next_link {
                Some(link) if !enough(&found) => call = self.client.next_page(call, &link)?,
                _ => return Ok(found),
            }
        }
        Err(Error::Uncertain { message: format!("the list has over {MAX_PAGES} pages") })
    }
}

/// Other people's descriptions are of no use to a run, and stay out of its log.
fn brief(entry: SuspiciousObject) -> SuspiciousObject {
    SuspiciousObject { description: String::new(), ..entry }
}
