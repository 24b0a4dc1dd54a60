//! Serves the web console, whose files are part of the binary.

use axum::{Router, http::header, routing::get};

use crate::Directory;

/// The page runs only its own files, talks only to the daemon, cannot parse a string as markup, and
/// cannot be framed by a page that would have its buttons clicked.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../console/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "console.css" "icon.svg"
    "api.js" "blame.js" "canvas.js" "cluster.js" "dom.js" "flow.js" "format.js" "lanes.js" "main.js"
    "meter.js" "objects.js" "plan.js" "poll.js" "rates.js" "regions.js" "silence.js" "steer.js"
    "summary.js" "traffic.js" "waits.js" "widgets.js"
};

pub fn router() -> Router<Directory> {
    FILES.iter().fold(Router::new(), |router, &(name, content)| {
        let (path, media) = match name.rsplit('.').next() {
            Some("html") => ("/".into(), "text/html; charset=utf-8"),
            Some("css") => (format!("/console/{name}"), "text/css; charset=utf-8"),
            Some("svg") => (format!("/console/{name}"), "image/svg+xml"),
            _ => (format!("/console/{name}"), "text/javascript; charset=utf-8"),
        };
        let headers = [
            (header::CONTENT_TYPE, media),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            // Another release of the daemon may come to this address.
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(&path, get((headers, content)))
    })
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs};

    #[test]
    fn every_file_in_the_folder_is_served() {
        let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/console")).unwrap();
        let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        assert_eq!(
            BTreeSet::from_iter(names.filter(|name| !name.starts_with('.'))),
            super::FILES.iter().map(|file| file.0.to_owned()).collect()
        );
    }
}
