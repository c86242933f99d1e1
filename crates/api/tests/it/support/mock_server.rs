//! An HTTP server on loopback that reproduces the responses and failures of the data services.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufRead, BufReader, Read, Write},
    mem,
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

#[derive(Debug, Clone)]
pub enum MockResponse {
    /// Status 200 with this body and an ETag, or status 304 if the request has that ETag.
    Body(Vec<u8>),
    /// A status without a body. Each line of `extra_headers` ends in CRLF.
    Status { code: u16, extra_headers: String },
    /// No response: the connection stays open until the client closes it.
    Hang,
    /// Status 200 with a body that is shorter than its `Content-Length`.
    TruncatedBody,
}

impl MockResponse {
    pub fn from_status(code: u16) -> Self {
        Self::Status {
            code,
            extra_headers: String::new(),
        }
    }

    pub fn with_header(code: u16, name: &str, value: &str) -> Self {
        Self::Status {
            code,
            extra_headers: format!("{name}: {value}\r\n"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct RecordedRequest {
    /// The path and query, without the leading slash.
    pub path: String,
    /// The header lines, in lower case.
    pub headers: String,
    /// The status of the response, or `None` if no complete response was sent.
    pub response_status: Option<u16>,
    pub received_at: Instant,
}

#[derive(Default)]
struct MockServerState {
    /// The queued responses for each path. The last response of a queue is repeated.
    responses: BTreeMap<String, VecDeque<MockResponse>>,
    /// A path that starts with one of these prefixes gets status 403.
    denied_prefixes: Vec<String>,
    requests: Vec<RecordedRequest>,
}

impl MockServerState {
    /// Advances the queue of `path` and returns its response, or status 404 if it has none.
    fn take_response(&mut self, path: &str) -> MockResponse {
        let response = self.responses.get_mut(path).and_then(|queue| {
            if queue.len() > 1 {
                queue.pop_front()
            } else {
                queue.front().cloned()
            }
        });
        if self
            .denied_prefixes
            .iter()
            .any(|prefix| path.starts_with(prefix))
        {
            return MockResponse::from_status(403);
        }
        response.unwrap_or_else(|| MockResponse::from_status(404))
    }
}

pub struct MockServer {
    pub url: String,
    state: Arc<Mutex<MockServerState>>,
}

impl MockServer {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || handle_connection(stream, &state));
            }
        });
        server
    }

    /// Responds to requests for `path` with `responses` in order, and then repeats the last one.
    pub fn set_responses(&self, path: &str, responses: impl IntoIterator<Item = MockResponse>) {
        let mut state = self.state.lock().unwrap();
        state
            .responses
            .insert(path.into(), responses.into_iter().collect());
    }

    pub fn serve_body(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.set_responses(path, [MockResponse::Body(body.into())]);
    }

    pub fn serve_status(&self, path: &str, code: u16) {
        self.set_responses(path, [MockResponse::from_status(code)]);
    }

    /// Responds with status 403 to every path that starts with one of `prefixes`.
    pub fn deny_prefixes(&self, prefixes: &[&str]) {
        let mut state = self.state.lock().unwrap();
        state
            .denied_prefixes
            .extend(prefixes.iter().map(ToString::to_string));
    }

    /// Returns the requests received since the previous call.
    pub fn take_requests(&self) -> Vec<RecordedRequest> {
        mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn handle_connection(mut stream: TcpStream, state: &Mutex<MockServerState>) -> io::Result<()> {
    let lines: Vec<String> = BufReader::new(&stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let path = lines[0].split(' ').nth(1).unwrap()[1..].to_owned();
    let headers = lines[1..].join("\n").to_lowercase();

    let mut state = state.lock().unwrap();
    let response = match state.take_response(&path) {
        MockResponse::Body(body) if headers.contains(&compute_etag(&body)) => {
            MockResponse::from_status(304)
        }
        response => response,
    };
    let response_status = match response {
        MockResponse::Body(_) => Some(200),
        MockResponse::Status { code, .. } => Some(code),
        MockResponse::Hang | MockResponse::TruncatedBody => None,
    };
    state.requests.push(RecordedRequest {
        path,
        headers,
        response_status,
        received_at: Instant::now(),
    });
    drop(state);

    match response {
        MockResponse::Body(body) => {
            let etag_header = format!("ETag: {}\r\n", compute_etag(&body));
            write_response(&mut stream, 200, &etag_header, &body)
        }
        MockResponse::Status {
            code,
            extra_headers,
        } => write_response(&mut stream, code, &extra_headers, &[]),
        MockResponse::Hang => stream.read(&mut [0]).map(drop),
        MockResponse::TruncatedBody => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n{\"game\":")
        }
    }
}

fn compute_etag(body: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    body.hash(&mut hasher);
    format!("\"{:x}\"", hasher.finish())
}

fn write_response(
    stream: &mut TcpStream,
    code: u16,
    extra_headers: &str,
    body: &[u8],
) -> io::Result<()> {
    write!(
        stream,
        "HTTP/1.1 {code} Mock\r\n{extra_headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    )?;
    stream.write_all(body)
}
