//! GraphML: `<node id="a"/>` and `<edge source="a" target="b"/>` inside a `<graph>`. Its data are passed over.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::collector::Collector;
use crate::error::{FormatError, library_message};

/// The parser keeps the name of each element that is open.
const MOST_DEPTH: usize = 100;

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    let mut reader = Reader::from_str(text);
    let (mut depth, mut data_depth, mut is_directed) = (0, None, None);
    loop {
        let event = reader.read_event();
        let fault = |fault: &str| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            FormatError::on_line(1 + before.filter(|&byte| byte == b'\n').count(), fault)
        };
        let not_xml = |error: &dyn std::fmt::Display| {
            fault(&format!("it is not XML ({}); save it again", library_message(error)))
        };
        let (element, has_content) = match event.map_err(|error| not_xml(&error))? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(_) => {
                depth -= 1;
                data_depth = data_depth.filter(|&data| data < depth);
                continue;
            }
            Event::Eof if depth > 0 => return Err(fault("the file ends inside an element; complete it")),
            Event::Eof => return Ok(()),
            _ => continue,
        };
        let optional = |name: &str| attribute(&element, name).map_err(|error| not_xml(&error));
        let mut vertex = |name: &str| {
            collector.vertex(
                &optional(name)?.ok_or_else(|| fault(&format!("the element has no {name}; add one")))?,
            )
        };
        match element.local_name().as_ref() {
            _ if data_depth.is_some() => {}
            "graphml" => {}
            _ if depth == 0 => return Err(fault("it is XML, but not GraphML; save it as GraphML")),
            "graph" if is_directed.is_some() => {
                return Err(fault("a second graph begins here; keep one, with no groups inside it"));
            }
            "graph" => is_directed = Some(optional("edgedefault")?.is_some_and(|kind| kind == "directed")),
            "node" => _ = vertex("id")?,
            "edge" => {
                let (from, to) = (vertex("source")?, vertex("target")?);
                let own = optional("directed")?.map(|flag| ["true", "1"].contains(&flag.as_str()));
                collector.join(from, to, own.or(is_directed).unwrap_or(false))?;
            }
            "data" | "key" | "desc" | "port" => data_depth = has_content.then_some(depth),
            _ => return Err(fault("this element is not read; keep to nodes, edges and their data")),
        }
        depth += usize::from(has_content);
        if depth > MOST_DEPTH {
            return Err(fault(&format!("elements lie over {MOST_DEPTH} deep; flatten them")));
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> quick_xml::Result<Option<String>> {
    let Some(found) = element.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}
