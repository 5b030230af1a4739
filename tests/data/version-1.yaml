# Format version 1, with every option. It must load in every later release, so never edit it.
version: 1
defaults:
  timeout: 5
  headers:
    X-Team: shop
tools:
  - name: find_books
    description: "Find books: Größe, 東京"
    url: ${env:SHOP_URL}/books/${+shelf}?q=$<q>
    method: get
    query:
      tags: ${tags}
      after: ${after}
      country: NO
      zip: 01234
      since: 2031-04-05
    headers:
      Accept: application/json
    parameters:
      tags: {type: array, items: {type: string}, style: form, explode: false, alias: "tags<"}
      q: {enum: [yes, no, on]}
      reason: {type: string, unused: true}
    required: [shelf, q]
    auth: {type: api_key, name: key, value: "${env:SHOP_KEY}", in: query}
    tls: {loose: false, trust_all: false, certs: [], trusted_certs: []}
    follow_redirects: false
    response_path: items
    response_fields: [id]
    response_headers: [ETag]
    response_select: true
    html_to_markdown: true
    max_response_chars: null
    retries: 2
    paginate: {items: items, cursor: next, param: after, max_pages: 2}
  - name: order
    url: ${env:SHOP_URL}/orders
    body:
      id: ${id}
      note: Costs ${$}{5}
    omit_empty_body: false
    parameters:
      id: {type: integer, default: 1}
    strict: true
    safe: false
    overrides: [headers]
    auth: {type: basic, username: "${env:SHOP_KEY}", password: ""}
