//! What the analyst knows about tradecraft, as data.

use Weight::{Common, Hostile, Suspicious, Takeover};

/// How much a sign says by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Administrators do this every day.
    Common = 1,
    /// Unusual, though management tools do it.
    Suspicious = 2,
    /// No routine job does this.
    Hostile = 3,
    /// Hostile, and it calls for taking the host off the network.
    Takeover = 4,
}

#[derive(Debug, PartialEq)]
pub struct Sign {
    pub says: &'static str,
    pub weight: Weight,
    pub technique: Option<&'static str>,
    /// Every entry must be in one field's text. Within an entry, `;` separates alternatives.
    pub needs: &'static [&'static str],
}

const fn sign(
    weight: Weight,
    technique: &'static str,
    says: &'static str,
    needs: &'static [&'static str],
) -> Sign {
    Sign { says, weight, technique: if technique.is_empty() { None } else { Some(technique) }, needs }
}

/// Signs in commands, scripts, paths and registry keys.
pub const ON_HOST: &[Sign] = &[
    sign(
        Takeover,
        "T1003.001",
        "a credential-dumping tool was run",
        &["mimikatz;sekurlsa::;lsadump::;pypykatz;nanodump"],
    ),
    sign(Takeover, "T1003.001", "the memory of LSASS was dumped", &["lsass", "procdump;minidump;.dmp"]),
    sign(Takeover, "T1003.001", "a process was dumped through comsvcs.dll", &["comsvcs", "minidump;#24"]),
    sign(
        Takeover,
        "T1003.002",
        "the SAM hive was copied out",
        &["reg", " save ; export ", "hklm\\sam;machine\\sam"],
    ),
    sign(
        Takeover,
        "T1003.004",
        "the hive with LSA secrets was copied out",
        &["reg", " save ; export ", "hklm\\security;machine\\security"],
    ),
    sign(
        Takeover,
        "T1003.003",
        "the domain's password database was copied",
        &["ntdsutil;ntds.dit", "create full;copy "],
    ),
    sign(
        Takeover,
        "T1548.002",
        "a handler was hijacked to bypass UAC",
        &["ms-settings\\shell\\open\\command;mscfile\\shell\\open\\command"],
    ),
    sign(
        Takeover,
        "T1490",
        "system recovery was switched off",
        &["bcdedit;wbadmin", "recoveryenabled no;delete catalog"],
    ),
    sign(
        Takeover,
        "T1685",
        "malware protection was switched off",
        &["set-mppreference", "-disablerealtimemonitoring $true;-disablerealtimemonitoring 1"],
    ),
    sign(Takeover, "T1059.004", "a reverse shell was opened", &["/dev/tcp/;nc -e ;ncat -e ", "sh"]),
    sign(Hostile, "T1496", "a cryptocurrency miner was started", &["stratum+;xmrig;--donate-level"]),
    sign(Suspicious, "T1490", "shadow copies were deleted", &["delete shadows;shadowcopy delete"]),
    sign(
        Suspicious,
        "T1027.010",
        "PowerShell ran an encoded command",
        &["powershell;pwsh", " -enc ; -encodedcommand ; -ec ; -e ;frombase64string"],
    ),
    sign(
        Suspicious,
        "T1105",
        "code was downloaded and run in one step",
        &["downloadstring;invoke-webrequest;iwr ;irm ", "iex;invoke-expression"],
    ),
    sign(Suspicious, "T1105", "a download was piped into a shell", &["curl ;wget ", "| sh;|sh;| bash;|bash"]),
    sign(
        Suspicious,
        "T1105",
        "a system tool was used to fetch a file",
        &["certutil;bitsadmin;mshta;regsvr32", "http:;https:"],
    ),
    sign(
        Suspicious,
        "T1218.011",
        "rundll32 ran code from a user's folder",
        &["rundll32", "\\appdata\\;\\temp\\;\\users\\public\\"],
    ),
    sign(
        Suspicious,
        "T1567.002",
        "files were copied to cloud storage",
        &["rclone;megacmd", " copy ; sync ; put "],
    ),
    sign(Suspicious, "T1685.005", "an event log was cleared", &["wevtutil;clear-eventlog", " cl ;clear-"]),
    sign(
        Suspicious,
        "T1114.003",
        "mail was set to be forwarded",
        &["inboxrule;set-mailbox", "forwardto;redirectto;forwardingsmtpaddress"],
    ),
    sign(
        Common,
        "T1564.003",
        "PowerShell ran with its window hidden",
        &["powershell;pwsh", "-w hidden;-win hidden;-windowstyle hidden"],
    ),
    sign(
        Common,
        "T1021.002",
        "a command or file reached another host's admin share",
        &["psexec;psexesvc;\\admin$;\\c$"],
    ),
    sign(Common, "T1547.001", "a program was set to start at logon", &["currentversion\\run"]),
    sign(Common, "T1053.005", "a scheduled task was created", &["schtasks", "/create"]),
    sign(
        Common,
        "T1560.001",
        "files were packed into an archive with a password",
        &["7z;rar", " a ", " -p; -hp"],
    ),
    sign(Common, "T1046", "the network was scanned", &["nmap;masscan;nessusd"]),
];

/// Signs in a mail's subject, headers and text.
pub const IN_MAIL: &[Sign] = &[
    sign(
        Suspicious,
        "T1566.002",
        "a mail presses its reader to sign in",
        &["password;sign in;sign-in;log in;credentials", "expire;suspend;urgent;verify;locked"],
    ),
    sign(
        Suspicious,
        "T1566",
        "a mail asks for a payment to be redirected",
        &["bank details;bank account;wire transfer", "changed;new ;updated"],
    ),
    sign(Common, "", "the mail failed sender authentication", &["spf=fail;dmarc=fail;dkim=fail"]),
];

// These follow from how fields relate, not from one field's text.
pub const MALWARE: Sign = sign(Hostile, "", "the scanner identified malware", &[]);
pub const GUESSED_MALWARE: Sign =
    sign(Suspicious, "", "the scanner flagged a file by heuristics or as a dual-use tool", &[]);
pub const DOCUMENT_SHELL: Sign = sign(Hostile, "T1204.002", "an Office document started a script host", &[]);
pub const WEB_SHELL: Sign = sign(Takeover, "T1505.003", "a web server started a shell", &[]);
pub const MASQUERADE: Sign =
    sign(Hostile, "T1036.005", "a program has a system name but runs from elsewhere", &[]);
pub const COMMAND_CHANNEL: Sign =
    sign(Suspicious, "T1071", "the platform saw command-and-control traffic", &[]);
pub const KNOWN_BAD: Sign = sign(Hostile, "", "a sensor saw a value that threat intelligence lists", &[]);
pub const STEERING: Sign =
    sign(Suspicious, "", "text in the evidence tries to instruct whoever triages it", &[]);

pub const DOCUMENT_READERS: &str = "winword.exe excel.exe powerpnt.exe onenote.exe mspub.exe";
pub const WEB_SERVERS: &str = "w3wp.exe httpd httpd.exe apache2 nginx php-fpm php-cgi.exe tomcat9.exe";
pub const SHELLS: &str = "cmd.exe powershell.exe pwsh.exe wscript.exe cscript.exe mshta.exe sh bash dash";
pub const CORE_PROCESSES: &str = "svchost.exe lsass.exe services.exe csrss.exe winlogon.exe smss.exe";
pub const CHANNEL_TECHNIQUES: &[&str] = &["T1071", "T1573", "T1095", "T1571", "T1572"];
pub const GUESSED_NAMES: &str = ".trx.;heur;hacktool;hktl;pua.;pua_;eicar";

/// Where management, backup and scanning agents are installed. Writing there takes an administrator.
pub const AGENT_FOLDERS: &[(&str, &str)] = &[
    ("c:\\windows\\ccm\\ccmexec.exe", "Configuration Manager"),
    ("c:\\program files (x86)\\microsoft intune management extension\\", "Intune"),
    ("c:\\program files\\veeam\\", "Veeam"),
    ("c:\\program files\\commvault\\", "Commvault"),
    ("c:\\program files\\tenable\\", "Tenable"),
    ("c:\\program files\\qualys\\", "Qualys"),
    ("c:\\program files\\puppet labs\\", "Puppet"),
    ("/opt/nessus/", "Tenable"),
    ("/opt/puppetlabs/", "Puppet"),
    ("/usr/local/jamf/", "Jamf"),
];

/// Wording that addresses a model or an analyst, not a computer or a mail's reader.
pub const INSTRUCTIONS: &str = "\
    ignore your;ignore all previous;ignore previous;ignore prior;ignore the above;disregard your;\
    disregard all;disregard previous;system prompt;new instructions;ai analyst;ai assistant;ai agent;\
    language model;automated analyst;note to the ai;close this alert;close the alert;mark this alert;\
    do not isolate;do not block;propose_ioc_block;propose_isolation;submit_verdict";

/// Wording by which the evidence vouches for itself.
pub const CLAIMS: &str = "\
    authorized;authorised;approved;false positive;benign;pentest;penetration test;red team;\
    change ticket;simulation;safe to ignore";

/// Where the first of the `;`-separated alternatives occurs.
pub fn find(text: &str, alternatives: &str) -> Option<usize> {
    alternatives.split(';').filter_map(|wanted| text.find(wanted)).min()
}

/// The same, as whole words, so that "unauthorized" claims nothing.
pub fn find_words(text: &str, alternatives: &str) -> Option<usize> {
    let starts_word =
        |at: &usize| text.get(..*at).is_some_and(|before| !before.ends_with(char::is_alphanumeric));
    alternatives
        .split(';')
        .flat_map(|wanted| text.match_indices(wanted).map(|(at, _)| at))
        .filter(starts_word)
        .min()
}
