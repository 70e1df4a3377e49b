//! The line editor of `truby repl`. It has a system thread of its own, so that Ruby's threads and traps run while it
//! waits for a key, and talks to `lib/truby/repl/terminal.rb` through a socket.
//!
//! A message is a line with a word and a length, then that many bytes. Ruby asks and the editor answers:
//!
//! | Request | Answer |
//! |---|---|
//! | `history` path | `done` |
//! | `remember` entry | `done` |
//! | `read` prompt | `line` text, `cancel` or `end` |
//!
//! Any answer may be `failure` with a reason. While reading, the editor may send `complete` with the text before the
//! cursor. Ruby's reply is `words`: the part of that text to replace, then the candidates, one a line. It may also send
//! `suspend`, to which Ruby replies `done` once the process has stopped and been continued.

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, KeyEvent, RepeatCount};
use rustyline::{CompletionType, Config, Context, Editor, Helper, highlight, hint, validate};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use truby_runtime::{Result, builtin, primitive, raise};

const HISTORY_ENTRIES: usize = 10_000;

#[derive(Clone, Copy)]
struct Ruby<'a>(&'a UnixStream);

impl Ruby<'_> {
    fn send(mut self, word: &str, text: &str) -> io::Result<()> {
        self.0.write_all(format!("{word} {}\n{text}", text.len()).as_bytes())
    }

    /// Ruby waits for an answer to each message, so the buffer never holds a part of the next.
    fn receive(self) -> io::Result<(String, String)> {
        let (mut input, mut header) = (BufReader::new(self.0), String::new());
        input.read_line(&mut header)?;
        let (word, length) = header.trim_end().split_once(' ').ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut text = vec![0; length.parse().map_err(io::Error::other)?];
        input.read_exact(&mut text)?;
        Ok((word.into(), String::from_utf8_lossy(&text).into()))
    }
}

impl Completer for Ruby<'_> {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..cursor];
        self.send("complete", before)?;
        let (_, reply) = self.receive()?;
        let mut words = reply.lines();
        let kept = before.strip_suffix(words.next().unwrap_or_default()).unwrap_or(before);
        Ok((kept.len(), words.map(String::from).collect()))
    }
}

impl hint::Hinter for Ruby<'_> {
    type Hint = String;
}
impl highlight::Highlighter for Ruby<'_> {}
impl validate::Validator for Ruby<'_> {}
impl Helper for Ruby<'_> {}

/// Ctrl-Z ends the editing, and passes on the text and the cursor. The editor's own way takes the terminal back too
/// early, since a signal from this thread does not stop the process at once.
struct Suspend(Sender<(String, usize)>);

impl ConditionalEventHandler for Suspend {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        self.0.send((context.line().into(), context.pos())).ok().map(|()| Cmd::Interrupt)
    }
}

fn read(
    editor: &mut Editor<Ruby, FileHistory>,
    ruby: Ruby,
    suspended: &Receiver<(String, usize)>,
    prompt: &str,
) -> rustyline::Result<String> {
    let mut result = editor.readline(prompt);
    while let Ok((text, cursor)) = suspended.try_recv() {
        ruby.send("suspend", "")?;
        ruby.receive()?;
        result = editor.readline_with_initial(prompt, text.split_at(cursor));
    }
    result
}

/// Ends when Ruby closes the socket.
fn serve(ruby: Ruby) -> rustyline::Result<()> {
    let config = Config::builder().max_history_size(HISTORY_ENTRIES)?.completion_type(CompletionType::List);
    let mut editor = Editor::<_, FileHistory>::with_config(config.build())?;
    editor.set_helper(Some(ruby));
    let (suspend, suspended) = mpsc::channel();
    editor.bind_sequence(KeyEvent::ctrl('Z'), EventHandler::Conditional(Box::new(Suspend(suspend))));
    let mut history = None;
    loop {
        let (request, text) = ruby.receive()?;
        let done = |()| ("done", String::new());
        let answer = match request.as_str() {
            "history" => editor.load_history(&text).map(|()| history = Some(text)).map(done),
            "remember" => editor
                .add_history_entry(text)
                .and_then(|_| history.iter().try_for_each(|path| editor.append_history(path)))
                .inspect_err(|_| history = None)
                .map(done),
            _ => read(&mut editor, ruby, &suspended, &text).map(|line| ("line", line)),
        };
        match answer {
            Ok((word, text)) => ruby.send(word, &text),
            Err(ReadlineError::Interrupted) => ruby.send("cancel", ""),
            Err(ReadlineError::Eof) => ruby.send("end", ""),
            Err(error) => ruby.send("failure", &error.to_string()),
        }?;
    }
}

/// Gives the descriptor of Ruby's end of the socket.
#[primitive("Primitive.start_line_editor")]
fn start() -> Result<i64> {
    let started = UnixStream::pair().and_then(|(ours, theirs)| {
        std::thread::Builder::new().name("line editor".into()).spawn(move || serve(Ruby(&ours)))?;
        Ok(theirs.into_raw_fd().into())
    });
    started.map_err(|error| raise(builtin::RUNTIME_ERROR, format!("cannot start the line editor: {error}")))
}
