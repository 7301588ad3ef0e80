//! Lists of well-known things, as words separated by white space.

pub const RESOLVER_RANGES: &str = "
    8.8.8.0/24 8.8.4.0/24 2001:4860:4860::/48 1.1.1.0/24 1.0.0.0/24 2606:4700:4700::/48
    9.9.9.0/24 149.112.112.0/24 2620:fe::/48 208.67.222.0/24 208.67.220.0/24 2620:119:35::/48
    2620:119:53::/48 94.140.14.0/23 2a10:50c0::/32 185.228.168.0/23 76.76.2.0/24 76.76.10.0/24
    45.90.28.0/24 45.90.30.0/24 64.6.64.6/32 64.6.65.6/32 4.2.2.0/29 8.26.56.26/32 8.20.247.20/32
    77.88.8.0/24 114.114.114.0/23 223.5.5.5/32 223.6.6.6/32 119.29.29.29/32 168.63.129.16/32";

/// IANA's special-purpose ranges. In IPv6 that is all but 2000::/3, and the tunnels inside it.
pub const RESERVED_RANGES: &str = "
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24 198.18.0.0/15
    224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 2002::/16";

pub const DOCUMENTATION_RANGES: &str = "192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 2001:db8::/32 3fff::/20";

pub const EXAMPLE_DOMAINS: &str = "example example.com example.net example.org test invalid";

pub const RESERVED_DOMAINS: &str = "arpa localhost local internal";

pub const RESOLVER_DOMAINS: &str = "
    dns.google one.one.one.one cloudflare-dns.com quad9.net opendns.com adguard-dns.com nextdns.io
    cleanbrowsing.org root-servers.net gtld-servers.net";

/// Platforms that give each customer a subdomain, such as `github.io`, are left out: the public
/// suffix list protects the platform, and one customer's name can be blocked.
pub const SHARED_DOMAINS: &str = "
    google.com googleapis.com gstatic.com googleusercontent.com youtube.com android.com pki.goog
    microsoft.com microsoftonline.com microsoft365.com office.com office.net office365.com live.com
    windows.com windows.net windowsupdate.com azure.com azure.net sharepoint.com onedrive.com bing.com
    msftconnecttest.com msauth.net msftauth.net cloud.microsoft onmicrosoft.com aka.ms skype.com
    apple.com mzstatic.com amazon.com amazonaws.com amazontrust.com cloudflare.com akamai.net
    akamaiedge.net akamaihd.net akamaized.net fastly.net jsdelivr.net unpkg.com github.com
    githubusercontent.com githubassets.com gitlab.com bitbucket.org atlassian.com atlassian.net
    npmjs.com npmjs.org pypi.org pythonhosted.org crates.io nuget.org docker.com docker.io debian.org
    ubuntu.com redhat.com mozilla.org mozilla.com adobe.com oracle.com salesforce.com okta.com
    slack.com zoom.us webex.com dropbox.com dropboxusercontent.com box.com docusign.com docusign.net
    paypal.com stripe.com facebook.com instagram.com whatsapp.com linkedin.com twitter.com x.com t.co
    discord.com discordapp.com telegram.org wikipedia.org digicert.com letsencrypt.org lencr.org
    sectigo.com globalsign.com ntp.org trendmicro.com trendmicro.co.jp anthropic.com openai.com";

/// Shared as domains, though a single mailbox on them is one person's.
pub const MAIL_PROVIDERS: &str = "
    gmail.com googlemail.com outlook.com hotmail.com yahoo.com icloud.com aol.com proton.me
    protonmail.com gmx.com gmx.de mail.ru yandex.ru qq.com 163.com zoho.com";

/// Shared hosts that serve only what users upload, where a full path is one user's file.
pub const UPLOAD_HOSTS: &str =
    "raw.githubusercontent.com gist.githubusercontent.com cdn.discordapp.com dl.dropboxusercontent.com";

pub const SYSTEM_PROGRAMS: &str = "
    powershell.exe pwsh.exe cmd.exe rundll32.exe regsvr32.exe mshta.exe wscript.exe cscript.exe
    certutil.exe bitsadmin.exe msiexec.exe schtasks.exe reg.exe sc.exe net.exe net1.exe wmic.exe
    svchost.exe lsass.exe services.exe explorer.exe winlogon.exe csrss.exe smss.exe conhost.exe
    dllhost.exe taskhostw.exe wmiprvse.exe vssadmin.exe curl.exe msbuild.exe installutil.exe
    ntdll.dll kernel32.dll comsvcs.dll winword.exe excel.exe outlook.exe chrome.exe msedge.exe
    firefox.exe sh bash dash zsh curl wget ssh sshd sudo python python3 perl";

/// The SHA-1 and SHA-256 of no bytes, which every empty file has.
pub const EMPTY_HASHES: &str = "
    da39a3ee5e6b4b0d3255bfef95601890afd80709
    e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

pub fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The last part of a Windows or Unix path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['\\', '/']).next().unwrap_or(path)
}

/// Whether a lower-case path lies where the operating system and installed programs do.
pub fn is_system_path(path: &str) -> bool {
    let windows = (path.contains("\\windows\\") && !path.contains("\\temp\\") && !path.contains("\\users\\"))
        || path.contains("\\program files");
    windows || ["/bin/", "/sbin/", "/usr/", "/lib", "/system/"].iter().any(|root| path.starts_with(root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_parses() {
        for range in [RESOLVER_RANGES, RESERVED_RANGES, DOCUMENTATION_RANGES].join(" ").split_whitespace() {
            assert_eq!(range.parse::<ipnet::IpNet>().unwrap().trunc().to_string(), range);
        }
    }
}
