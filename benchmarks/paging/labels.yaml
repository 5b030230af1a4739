# How each public API pages. Model-labelled from the descriptions in its spec and from its vendor's
# habits, not from what this project guesses. An operation takes the first label of its file whose
# `has` parameters it declares, whose `path` matches, and whose `rows` are a list in its answer.
#
# takes:    what `argument` is: token, position, page, offset, or after or before a row's `id`
# rows:     where they are; "*" is the answer's only list, and "" the answer itself
# gives:    members of the answer, or "header NAME", and what each holds

stripe.yaml:
  - {has: [starting_after], takes: after, argument: starting_after, size: limit, rows: data,
     gives: {has_more: more, url: path}}
  - {has: [page], takes: token, argument: page, size: limit, rows: data,
     gives: {has_more: more, next_page: token, total_count: blank, url: path}}

kubernetes.json:
  - {has: [continue], takes: token, argument: continue, size: limit, rows: items, id: metadata.uid,
     gives: {metadata.continue: token, metadata.remainingItemCount: remaining}}

twilio.json:
  - {has: [PageToken], takes: token, argument: PageToken, size: PageSize, rows: "*", id: sid,
     gives: {next_page_uri: address, previous_page_uri: blank, first_page_uri: path, uri: path,
             page: page_from_0, page_size: size, start: offset, end: end}}

box.json:
  - {has: [stream_position], takes: position, argument: stream_position, size: limit, rows: entries,
     id: event_id, gives: {next_stream_position: position, chunk_size: count}}
  - {has: [usemarker, offset], takes: offset, argument: offset, size: limit, rows: entries,
     gives: {total_count: total, offset: offset, limit: size, next_marker: blank, prev_marker: blank}}
  - {has: [marker], takes: token, argument: marker, size: limit, rows: entries,
     gives: {next_marker: token, prev_marker: blank, limit: size}}
  - {has: [offset], takes: offset, argument: offset, size: limit, rows: entries,
     gives: {total_count: total, offset: offset, limit: size}}
  - {has: [offset], takes: offset, argument: offset, size: limit, rows: item_collection.entries,
     gives: {item_collection.total_count: total, item_collection.offset: offset,
             item_collection.limit: size, item_collection.next_marker: blank,
             item_collection.prev_marker: blank}}

discord.json:
  - {has: [offset], path: "*/threads/search", takes: offset, argument: offset, size: limit,
     rows: threads, gives: {has_more: more, total_results: total}}
  - {has: [offset], takes: offset, argument: offset, size: limit, rows: messages,
     gives: {total_results: total}}
  - {has: [before], path: "*/pins", takes: before, argument: before, size: limit, rows: items,
     id: pinned_at, ids: times, gives: {has_more: more}}
  - {has: [before], path: "*/@me/threads/*", takes: before, argument: before, size: limit,
     rows: threads, ids: numbers, gives: {has_more: more}}
  - {has: [before], path: "*/threads/archived/*", takes: before, argument: before, size: limit,
     rows: threads, id: thread_metadata.archive_timestamp, ids: times, gives: {has_more: more}}
  - {has: [before], path: "*/messages", takes: before, argument: before, size: limit, rows: "",
     ids: numbers}
  - {has: [before], path: "*/audit-logs", takes: before, argument: before, size: limit,
     rows: audit_log_entries, ids: numbers}
  - {has: [before], path: "*/requests", takes: before, argument: before, size: limit,
     rows: guild_join_requests, ids: numbers, gives: {total: total}}
  - {has: [after], path: "*/thread-members", takes: after, argument: after, size: limit, rows: "",
     id: user_id, ids: numbers}
  - {has: [after], path: "*/scheduled-events/*", takes: after, argument: after, size: limit,
     rows: "", id: user_id, ids: numbers}
  - {has: [after], path: "/guilds/*", takes: after, argument: after, size: limit, rows: "",
     id: user.id, ids: numbers}
  - {has: [after], takes: after, argument: after, size: limit, rows: "*", ids: numbers}

harbor.yaml:
  - {has: [page], takes: page, argument: page, size: page_size, rows: "",
     gives: {header Link: link, header X-Total-Count: total}}

influxdb.yaml:
  - {has: [offset], takes: offset, argument: offset, size: limit, rows: "*",
     gives: {links.next: address, links.prev: blank, links.self: path}}
  - {has: [after], takes: after, argument: after, size: limit, rows: "*",
     gives: {links.next: address, links.prev: blank, links.self: path}}

prometheus-3.2.yaml:
  - {has: [group_next_token], takes: token, argument: group_next_token, size: group_limit,
     rows: data.groups, id: name, gives: {data.groupNextToken: token}}

xero-files.yaml:
  - {has: [page], takes: page, argument: page, size: pagesize, rows: "*", id: Id,
     gives: {TotalCount: total, Page: page, PerPage: size}}

redocly-museum.yaml:
  - {has: [page], takes: page, argument: page, size: limit, rows: "", id: name}

oai-2.0-uber.yaml:
  - {has: [offset], takes: offset, argument: offset, size: limit, rows: history, id: uuid,
     gives: {offset: offset, limit: size, count: total}}

oai-3.0-petstore.yaml:
  - {has: [limit], takes: token, argument: page, size: limit, rows: "",
     gives: {header x-next: address}}
