//! The token that gives requests to GitHub a rate limit of their own.

use std::cell::Cell;

use reqwest::{
    StatusCode, Url,
    blocking::{Client, Request, Response},
    header::{AUTHORIZATION, HeaderValue},
};

use crate::error::FetchError;

/// The only origin that receives the token.
pub(crate) const GITHUB_ORIGIN: &str = "https://raw.githubusercontent.com";

#[derive(Clone, Copy, PartialEq, Eq)]
enum TokenStatus {
    Unverified,
    Accepted,
    Rejected,
}

/// A token and the client that sends it. It has no `Debug`, so that it cannot be logged.
pub(crate) struct GithubToken {
    /// A client that follows no redirect.
    client: Client,
    origin: String,
    header_value: HeaderValue,
    status: Cell<TokenStatus>,
}

impl GithubToken {
    /// Creates a token that is sent only to `origin`. `client` must follow no redirect.
    pub fn new(token: &str, origin: &str, client: Client) -> Result<Self, FetchError> {
        let mut header_value = HeaderValue::from_str(&format!("Bearer {token}"))
            .or(Err(FetchError::InvalidGithubToken))?;
        header_value.set_sensitive(true);
        Ok(Self {
            client,
            origin: origin.into(),
            header_value,
            status: Cell::new(TokenStatus::Unverified),
        })
    }

    fn applies_to(&self, url: &Url) -> bool {
        self.status.get() != TokenStatus::Rejected
            && url.origin().ascii_serialization() == self.origin
    }

    /// Sends `request` with the token if it applies. Otherwise, or if the response is a redirect or
    /// may be a rejection of the token, sends `request` as it is with `anonymous_client`.
    pub fn send_request(
        &self,
        request: Request,
        anonymous_client: &Client,
    ) -> reqwest::Result<Response> {
        let copy = request
            .try_clone()
            .filter(|copy| self.applies_to(copy.url()));
        let Some(mut authorized_request) = copy else {
            return anonymous_client.execute(request);
        };
        authorized_request
            .headers_mut()
            .entry(AUTHORIZATION)
            .or_insert(self.header_value.clone());
        let response = self.client.execute(authorized_request)?;
        match response.status() {
            status if is_successful(status) => self.status.set(TokenStatus::Accepted),
            status if status.is_redirection() => return anonymous_client.execute(request),
            // GitHub responds to an invalid token with 404, even for a public file.
            StatusCode::NOT_FOUND | StatusCode::UNAUTHORIZED
                if self.status.get() == TokenStatus::Unverified =>
            {
                let anonymous_response = anonymous_client.execute(request)?;
                if is_successful(anonymous_response.status()) {
                    self.status.set(TokenStatus::Rejected);
                }
                return Ok(anonymous_response);
            }
            _ => {}
        }
        Ok(response)
    }
}

fn is_successful(status: StatusCode) -> bool {
    matches!(status, StatusCode::OK | StatusCode::NOT_MODIFIED)
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
        sync::mpsc,
        thread,
    };

    use reqwest::redirect::Policy;

    use super::*;

    /// Responds with `statuses` in order, and returns the origin and whether each request had the
    /// token. A redirect points to the same server.
    fn start_server(statuses: &'static [u16]) -> (String, mpsc::Receiver<bool>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            for (status, mut stream) in statuses.iter().zip(listener.incoming().flatten()) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let headers: String = lines.take_while(|line| !line.is_empty()).collect();
                sender
                    .send(headers.contains("authorization: Bearer secret"))
                    .unwrap();
                let headers = "Location: /moved\r\nContent-Length: 0\r\nConnection: close";
                write!(stream, "HTTP/1.1 {status} Mock\r\n{headers}\r\n\r\n").unwrap();
            }
        });
        (origin, receiver)
    }

    fn build_client(policy: Policy) -> Client {
        crate::client::install_tls_provider();
        Client::builder()
            .no_proxy()
            .redirect(policy)
            .build()
            .unwrap()
    }

    #[test]
    fn token_is_not_sent_across_redirect_or_after_rejection() {
        let cases: [(&[u16], &[u16], &[bool]); 4] = [
            (&[200, 404], &[200, 404], &[true, true]),
            (&[302, 302, 200], &[200], &[true, false, false]),
            (&[404, 200, 200], &[200, 200], &[true, false, false]),
            (&[404, 404, 200], &[404, 200], &[true, false, true]),
        ];
        let anonymous_client = build_client(Policy::limited(1));
        for (served_statuses, expected_statuses, expected_has_token) in cases {
            let (origin, receiver) = start_server(served_statuses);
            let token = GithubToken::new("secret", &origin, build_client(Policy::none())).unwrap();
            for &expected_status in expected_statuses {
                let request = anonymous_client.get(&origin).build().unwrap();
                let response = token.send_request(request, &anonymous_client).unwrap();
                assert_eq!(response.status(), expected_status);
            }
            assert_eq!(Vec::from_iter(receiver.try_iter()), expected_has_token);
        }
    }

    #[test]
    fn token_applies_only_to_github_over_https() {
        let token =
            GithubToken::new("secret", GITHUB_ORIGIN, build_client(Policy::none())).unwrap();
        for (url, expected) in [
            ("https://raw.githubusercontent.com/a/b.json", true),
            ("http://raw.githubusercontent.com/a/b.json", false),
            ("https://raw.githubusercontent.com:8443/", false),
            ("https://raw.githubusercontent.com.example/", false),
            ("https://cdn.nba.com/", false),
        ] {
            assert_eq!(token.applies_to(&url.parse().unwrap()), expected, "{url}");
        }
    }

    #[test]
    fn error_does_not_contain_invalid_token() {
        let result = GithubToken::new("secret\n2", GITHUB_ORIGIN, build_client(Policy::none()));
        let error = result.err().unwrap();
        assert!(!format!("{error} {error:?}").contains("secret"));
    }
}
