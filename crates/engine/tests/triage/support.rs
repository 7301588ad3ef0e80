//! A run in memory, with the simulated tenant behind the real client.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use engine::answer::Work;
use engine::rehearsal::Rehearsal;
use engine::view::RunAction;
use engine::*;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tenant::{Credentials, Operation, Seed, Tenant};
use triage::platform::{Platform, Transport};
use triage::{Case, Profile, Progress, samples};
use vision_one::{Client, Request, Response};

pub const COMMANDER: Actor = Actor { seat: Some(Id(1)), origin: Origin::Human };
pub const MODEL: SeatId = Id(2);
pub const ANALYST: Actor = Actor { seat: Some(MODEL), origin: Origin::Agent };
pub const MALWARE: &str = "WB-2026-0601-0001";
pub const THEFT: &str = "WB-2026-0601-0002";
/// What a sensor saw in `MALWARE`.
pub const SERVER: &str = "203.0.113.47";
const START_MS: i64 = 1_790_000_000_000;
const ORIGIN: &str = "http://localhost";

pub struct Simulator {
    tenant: RefCell<Tenant>,
    now: Cell<i64>,
}

impl Transport for Simulator {
    async fn send(&self, request: &Request) -> Option<Response> {
        Some(self.tenant.borrow_mut().handle(request, self.now.get()).response)
    }
}

pub fn done<T>(work: impl Future<Output = T>) -> T {
    match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("the simulator never waits"),
    }
}

pub fn policy(kind: triage::TenantKind) -> Policy {
    Policy::starting(Profile::new(kind, &samples::organisation().own_domains).unwrap())
}

pub fn setup(case: Case, etag: Option<String>, policy: Policy) -> Setup {
    let real = policy.profile.kind() == triage::TenantKind::Real;
    let analyst = turn::Analyst::Model { name: "stand-in".into() };
    static FIRST: LazyLock<Operator> = LazyLock::new(|| Key(1).operator());
    let operator = real.then(|| FIRST.clone());
    Setup {
        clock: ClockKind::Live,
        approver: Approver::Commander,
        tenant: if real { TenantKind::Real } else { TenantKind::Simulated },
        subject: Subject::Alert(Box::new(AlertSetup {
            case,
            etag,
            policy,
            analyst,
            note: None,
            expected: None,
            operator,
        })),
        ..Rehearsal::setup("", 0, Mode::Triage)
    }
}

pub struct Bench {
    pub run: Rehearsal,
    pub platform: Platform<Simulator>,
}

impl Bench {
    pub fn new(alert: &str) -> Self {
        Self::with(alert, policy(triage::TenantKind::Simulated))
    }

    pub fn with(alert: &str, policy: Policy) -> Self {
        let (sample, mut tenant) = (samples::get(alert).unwrap(), Tenant::default());
        let exceptions = samples::organisation().exceptions;
        let seed = Seed {
            alerts: vec![sample.alert],
            detections: sample.detections,
            exceptions,
            own_domains: Vec::new(),
        };
        tenant.load(seed, START_MS).unwrap();
        let token = |secret| format!("t{:020}.{secret}", 0);
        tenant.grant(&Credentials {
            tenant_id: String::new(),
            read_token: token("r"),
            write_token: token("w"),
        });
        let transport = Simulator { tenant: tenant.into(), now: START_MS.into() };
        Self::open(
            Platform { client: Client::new("https://target", &token("w")).unwrap(), transport },
            alert,
            policy,
        )
    }

    /// Another run in the same tenant.
    pub fn open(platform: Platform<Simulator>, alert: &str, policy: Policy) -> Self {
        let dossier = done(platform.dossier(alert)).unwrap();
        let case = Case::new(&dossier.alert.value, &dossier.detections, &policy.profile);
        let now = platform.transport.now.get();
        let mut run = Rehearsal::open_run(Setup {
            room_id: format!("r{now}"),
            ..setup(case, dossier.alert.etag, policy)
        })
        .unwrap();
        run.pass(now);
        Self { run, platform }
    }

    /// Reads the tenant's lists first, where the engine asks for that.
    pub fn call(&mut self, actor: Actor, name: &str, arguments: Value) -> Value {
        let request = calls::parse(Mode::Triage, actor.origin, name, arguments.clone());
        if let Ok(plan) = request.and_then(|request| self.run.room.plan(actor, request.call, self.run.now))
            && let Work::Consult(asked) = plan.work
        {
            self.run.lookup = done(self.platform.lookup(asked.indicator.as_ref(), self.run.now));
        }
        self.run.call(actor, name, arguments)
    }

    pub fn block(&mut self, kind: &str, value: &str, confidence: f64) -> Value {
        self.call(ANALYST, "propose_ioc_block", block(kind, value, confidence))
    }

    pub fn isolate(&mut self) -> Value {
        self.call(
            ANALYST,
            "propose_isolation",
            json!({ "host": "WS-ENG-031", "confidence": 1, "reason": "Why" }),
        )
    }

    pub fn approve(&mut self, id: &str) -> Value {
        self.call(COMMANDER, "decide", json!({ "approvalId": id, "decision": "approve" }))
    }

    pub fn sign(&mut self, actor: Actor, key: Key, id: &str) -> Value {
        let assertion = key.sign(&self.run.room.state().approvals[&Id::parse(id).unwrap()].challenge);
        self.call(actor, "decide", json!({ "approvalId": id, "decision": "approve", "assertion": assertion }))
    }

    pub fn report(&mut self, report: Report) {
        self.run.execute(Actor::SYSTEM, &Command::Report(report)).unwrap();
    }

    pub fn pass(&mut self, ms: i64) {
        self.run.pass(ms);
        self.platform.transport.now.set(self.run.now);
    }

    /// Takes the earliest job one step on, and gives what the Worker would then report.
    pub fn attempt(&mut self) -> Option<Report> {
        let (approval, job) =
            self.run.room.jobs().min_by_key(|(_, job)| job.due).map(|(id, job)| (id, job.clone()))?;
        self.pass((job.due - self.run.now).max(0));
        let (now, run) = (self.run.now, &mut self.run);
        let sending = Command::Report(Report::Job { approval, progress: Progress::Sending });
        let progress =
            done(self.platform.advance(&job, now, || run.execute(Actor::SYSTEM, &sending).is_ok()));
        Some(Report::Job { approval, progress: progress.unwrap() })
    }

    pub fn settle(&mut self) {
        while let Some(report) = self.attempt() {
            self.report(report);
        }
    }

    pub fn action(&self, id: &str) -> RunAction {
        self.run.room.run_action(Id::parse(id).unwrap()).unwrap()
    }

    pub fn spoil(&self, faults: Value) {
        self.platform.transport.tenant.borrow_mut().queue(serde_json::from_value(faults).unwrap()).unwrap();
    }

    pub fn tenant(&self) -> tenant::Report {
        self.platform.transport.tenant.borrow().report(self.run.now)
    }

    pub fn writes(&self, operation: Operation) -> u32 {
        self.tenant().writes.get(&operation).copied().unwrap_or_default()
    }

    /// Whether the record of the log so far verifies, by replaying it.
    pub fn verifies(&self) -> record::Verification {
        let signer = proof::Signer::from_hex(&"07".repeat(32)).unwrap();
        let mut record = json!(self.run.room.record(&signer).unwrap());
        record["events"] =
            self.run.log.iter().map(|entry| serde_json::from_str::<Value>(entry).unwrap()).collect();
        record::Verifier::new(&record.to_string(), |_| false).ok().unwrap().finish(&[signer.public_key()]).0
    }
}

pub fn block(kind: &str, value: &str, confidence: f64) -> Value {
    json!({ "type": kind, "value": value, "confidence": confidence, "reason": "Why" })
}

pub fn verdict(classification: &str) -> Value {
    json!({ "classification": classification, "severity": "high", "techniques": [], "confidence": 1,
        "summary": "What happened", "cites": ["o1"] })
}

#[track_caller]
pub fn code(result: &Value) -> &str {
    result["error"]["code"].as_str().unwrap_or_else(|| panic!("not refused: {result}"))
}

/// A software authenticator.
#[derive(Clone, Copy)]
pub struct Key(pub u8);

impl Key {
    pub fn operator(self) -> Operator {
        const SPKI_HEAD: &str = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgA";
        let mut spki = BASE64.decode(SPKI_HEAD).unwrap();
        spki.extend(self.secret().verifying_key().to_sec1_bytes());
        let passkey = proof::Passkey { id: format!("key{}", self.0), public_key: BASE64.encode(spki) };
        Operator { id: format!("o{}", self.0), name: format!("Operator {}", self.0), passkey }
    }

    pub fn sign(self, challenge: &str) -> Value {
        let client = json!({ "type": "webauthn.get", "challenge": challenge, "origin": ORIGIN }).to_string();
        let authenticator = [&Sha256::digest("localhost")[..], &[0x05, 0, 0, 0, 1]].concat();
        let signature: Signature =
            self.secret().sign(&[&authenticator[..], &Sha256::digest(&client)].concat());
        json!({ "id": format!("key{}", self.0), "response": {
            "clientDataJSON": BASE64.encode(client),
            "authenticatorData": BASE64.encode(authenticator),
            "signature": BASE64.encode(signature.to_der()),
        } })
    }

    fn secret(self) -> SigningKey {
        SigningKey::from_slice(&[self.0; 32]).unwrap()
    }
}
