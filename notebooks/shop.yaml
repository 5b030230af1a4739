version: 1
tools:
  - name: search_books
    description: Search books by title
    url: ${env:SHOP_URL}/books?q=${words}
    max_response_chars: 1000

  - name: get_book
    description: Price and stock of one book
    url: ${env:SHOP_URL}/books/${id}
    parameters:
      id: {type: integer}

  - name: who_am_i
    description: The branch that the user belongs to
    url: ${env:SHOP_URL}/me
    auth: {type: bearer, token: "${context:token}"}

  - name: order_book
    description: Order copies of a book
    url: ${env:SHOP_URL}/orders
    auth: {type: bearer, token: "${context:token}"}
    body: {book: "${book}", copies: "${copies}"}
    parameters:
      book: {type: integer, description: The book's ID.}
      copies: {type: integer, minimum: 1, default: 1}
