openapi: 3.1.0
info:
  title: swfa
  description: A service that learns symbolic weighted finite automata from remote black boxes
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
  version: 0.1.0
paths:
  /healthz:
    get:
      tags:
      - service
      summary: Whether the process is alive
      description: It answers once the service has started, and does not touch the database.
      operationId: health
      responses:
        '200':
          description: Alive
          content:
            text/plain:
              schema:
                type: string
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /metrics:
    get:
      tags:
      - service
      summary: Metrics, for Prometheus
      operationId: metrics
      responses:
        '200':
          description: In the OpenMetrics format
          content:
            text/plain:
              schema:
                type: string
            application/openmetrics-text:
              schema:
                type: string
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /readyz:
    get:
      tags:
      - service
      summary: Whether the service can reach its database
      operationId: readiness
      responses:
        '200':
          description: Ready
          content:
            text/plain:
              schema:
                type: string
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /v1/data:
    post:
      tags:
      - sessions
      summary: Read a file of data
      description: Returns the spec of a session that fits a model to it, and stores nothing.
      operationId: read_data
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DataFile'
        required: true
      responses:
        '200':
          description: The spec, with the data in it
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionSpec'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models:
    get:
      tags:
      - models
      summary: List models
      operationId: list_models
      parameters:
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'The most items on the page. Default: 100.'
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelPage'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - models
      summary: Store a model
      operationId: create_model
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewModel'
        required: true
      responses:
        '201':
          description: The stored model
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}:
    get:
      tags:
      - models
      summary: Read a model and its evidence
      operationId: get_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The model
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - models
      summary: Delete a model
      operationId: delete_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Deleted
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/combine:
    post:
      tags:
      - models
      summary: Store a sum, product, multiple or star
      operationId: combine
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Combine'
        required: true
      responses:
        '201':
          description: The result
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/equivalence:
    post:
      tags:
      - teaching
      summary: Compare with a hypothesis
      description: Answers an equivalence query. A weighted automaton needs rational or modular weights.
      operationId: equivalence
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EquivalenceQuery'
        required: true
      responses:
        '200':
          description: The verdict
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Equivalence'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/evaluate:
    post:
      tags:
      - teaching
      summary: Compute the values of words
      description: Answers the `words` of a membership query.
      operationId: evaluate
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Words'
        required: true
      responses:
        '200':
          description: One value for each word
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Values'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/export:
    get:
      tags:
      - models
      summary: Write a model in another format
      operationId: export
      parameters:
      - name: format
        in: query
        description: 'Default: `json`.'
        required: false
        schema:
          $ref: '#/components/schemas/Format'
      - name: hide
        in: query
        description: 'What `dot` or `svg` leaves out: `sink`, `self-loops`, or both with a comma between them.'
        required: false
        schema:
          type: string
      - name: around
        in: query
        description: '`dot` or `svg` shows only this state, the states that it leads to, and six that lead to it.'
        required: false
        schema:
          type: integer
          minimum: 0
      - name: rounded
        in: query
        description: '`dot` or `svg` rounds all weights to four digits, if one is long.'
        required: false
        schema:
          type: boolean
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The text itself
          content:
            text/plain:
              schema:
                type: string
            text/vnd.graphviz:
              schema:
                type: string
            image/svg+xml:
              schema:
                type: string
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/minimize:
    post:
      tags:
      - models
      summary: Store the equivalent model with the fewest states
      description: It inherits the evidence. A weighted automaton needs rational or modular weights.
      operationId: minimize
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Minimize'
        required: true
      responses:
        '201':
          description: The minimal model
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredModel'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/next:
    post:
      tags:
      - models
      summary: The probability of each next symbol
      description: The model must be a probabilistic automaton.
      operationId: next_symbol
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Signal'
        required: true
      responses:
        '200':
          description: What follows the word
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NextSymbol'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/sample:
    post:
      tags:
      - models
      summary: Draw words from a distribution
      description: The model must be a probabilistic automaton.
      operationId: sample
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Draw'
        required: true
      responses:
        '200':
          description: Independent draws
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Words'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{id}/simulate:
    post:
      tags:
      - models
      summary: Simulate a trace
      description: Runs the model freely from its initial state. It needs real weights.
      operationId: simulate
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Signal'
        required: true
      responses:
        '200':
          description: The value after each symbol
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Values'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions:
    get:
      tags:
      - sessions
      summary: List sessions
      operationId: list_sessions
      parameters:
      - name: status
        in: query
        description: Only the sessions with this status.
        required: false
        schema:
          $ref: '#/components/schemas/Status'
      - name: name
        in: query
        description: Only the sessions with this name.
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'The most items on the page. Default: 100.'
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionPage'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - sessions
      summary: Start a session
      description: Returns at once. Learning goes on in the background, as far as the exchanges feed it.
      operationId: create_session
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SessionSpec'
        required: true
      responses:
        '201':
          description: The new session
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}:
    get:
      tags:
      - sessions
      summary: Read a session's spec and progress
      operationId: get_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The session
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - sessions
      summary: Delete a session and its answers
      description: Its model stays.
      operationId: delete_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: Deleted
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/answers:
    get:
      tags:
      - inspection
      summary: List a session's answers
      operationId: list_answers
      parameters:
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'The most items on the page. Default: 100.'
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AnswerPage'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/cancel:
    post:
      tags:
      - sessions
      summary: Cancel a session
      description: |-
        It halts with the code `cancelled` and its best model so far, and keeps its answers.
        A session that has ended stays as it is.
      operationId: cancel_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The ended session
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/comparison:
    get:
      tags:
      - inspection
      summary: Set a fitted model beside its data
      description: The session must have real weights, and have ended with a model.
      operationId: get_comparison
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Up to 2000 pairs of values
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/continue:
    post:
      tags:
      - sessions
      summary: Change a session, and let it go on
      description: |-
        It may be running, halted or done, and keeps its answers and any model that it has stored. After
        a contradiction, a request that retracts and corrects nothing has the conflict's words asked afresh.
      operationId: continue_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Continuation'
        required: true
      responses:
        '200':
          description: The session
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/disputes:
    get:
      tags:
      - inspection
      summary: List the words whose answers differ
      operationId: list_disputes
      parameters:
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'The most items on the page. Default: 100.'
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputePage'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/events:
    get:
      tags:
      - inspection
      summary: Follow a session
      description: |-
        The data of each event is a whole `SessionState`: one at once, and one after each change, until
        the session has ended. After a disconnect, connect again; with `Last-Event-ID`, a state that you
        have is not sent twice. `EventSource` cannot send a token, so then read the stream with `fetch`.
      operationId: watch_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The stream
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/SessionEvent'
        '204':
          description: The session has ended, and `Last-Event-ID` names its last state
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/exchange:
    post:
      tags:
      - sessions
      summary: Hand in work and take the next
      description: A 200 reply means that the request's answers are on disk. Sending a request twice is safe.
      operationId: exchange
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExchangeRequest'
        required: true
      responses:
        '200':
          description: What to do next
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExchangeReply'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/facts:
    get:
      tags:
      - inspection
      summary: Export a session's facts
      description: To import them, here or in another service, start a session with the reply as its spec.
      operationId: export_facts
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The spec, with all facts in it
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionSpec'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/fork:
    post:
      tags:
      - sessions
      summary: Copy a session with its facts
      operationId: fork_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Fork'
        required: true
      responses:
        '201':
          description: The new session
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/guards:
    get:
      tags:
      - inspection
      summary: Read the guard learner's state
      description: Only a session of the kind `swfa` has one.
      operationId: get_guards
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Sample symbols, degree and borders
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GuardLearner'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/hypotheses/{number}:
    get:
      tags:
      - inspection
      summary: Read one of the hypotheses so far
      description: They are numbered from 1, and the event stream says how many there are.
      operationId: get_past_hypothesis
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: number
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
      responses:
        '200':
          description: It, and the counterexample that ended it
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PastHypothesis'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/hypotheses/{number}/export:
    get:
      tags:
      - inspection
      summary: Write one of a session's hypotheses in another format
      operationId: export_hypothesis
      parameters:
      - name: format
        in: query
        description: 'Default: `json`.'
        required: false
        schema:
          $ref: '#/components/schemas/Format'
      - name: hide
        in: query
        description: 'What `dot` or `svg` leaves out: `sink`, `self-loops`, or both with a comma between them.'
        required: false
        schema:
          type: string
      - name: around
        in: query
        description: '`dot` or `svg` shows only this state, the states that it leads to, and six that lead to it.'
        required: false
        schema:
          type: integer
          minimum: 0
      - name: rounded
        in: query
        description: '`dot` or `svg` rounds all weights to four digits, if one is long.'
        required: false
        schema:
          type: boolean
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: number
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
      responses:
        '200':
          description: The text itself
          content:
            text/plain:
              schema:
                type: string
            text/vnd.graphviz:
              schema:
                type: string
            image/svg+xml:
              schema:
                type: string
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/hypothesis:
    get:
      tags:
      - inspection
      summary: Read the latest hypothesis
      description: Once the session has ended, this is its model. Before the first one, the reply is 404.
      operationId: get_hypothesis
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The hypothesis
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hypothesis'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/state:
    get:
      tags:
      - inspection
      summary: Read all that an event of the stream holds
      operationId: get_state
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The session, its workers and its growth
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionState'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/table:
    get:
      tags:
      - inspection
      summary: Read the observation table
      operationId: get_table
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: P, S and the Hankel block
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObservationTable'
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sessions/{id}/ws:
    get:
      tags:
      - sessions
      summary: Exchange over a WebSocket
      description: |-
        The client speaks first. Each text message is an `ExchangeRequest`, and gets one `SocketReply`:
        an `ExchangeReply` or a `SocketError`. Closing the socket frees the words that it holds.

        A browser cannot set `Authorization` here. It offers two subprotocols instead: `swfa`, and
        `swfa.token.` followed by the token in hexadecimal.
      operationId: open_socket
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '101':
          description: The socket is open
        default:
          description: A refusal or a failure
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-websocket:
        client:
          $ref: '#/components/schemas/ExchangeRequest'
        server:
          $ref: '#/components/schemas/SocketReply'
components:
  schemas:
    Algorithm:
      type: string
      description: |-
        The references need far more queries: `thesis` for `swfa` (Algorithms 2 to 5 of Suzuki's
        thesis, or its Algorithm 6 for real weights), and `lstar` for the other kinds (Angluin's L*).
      enum:
      - default
      - thesis
      - lstar
    Alphabet:
      oneOf:
      - type: object
        title: FiniteAlphabet
        description: A word is an array of these names.
        required:
        - symbols
        - type
        properties:
          symbols:
            type: array
            items:
              type: string
            minItems: 1
          type:
            type: string
            enum:
            - finite
      - type: object
        title: IntegerAlphabet
        description: A word is an array of integers. Both ends are inclusive, and default to ±(2^53 − 1).
        required:
        - type
        properties:
          min:
            type:
            - integer
            - 'null'
            format: int64
          max:
            type:
            - integer
            - 'null'
            format: int64
          type:
            type: string
            enum:
            - integer
      - type: object
        title: TextAlphabet
        description: A word is a string of Unicode scalar values. A guard's x is the code point.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - text
      - type: object
        title: RealAlphabet
        description: A word is an array of numbers. Both ends are inclusive.
        required:
        - min
        - max
        - type
        properties:
          min:
            type: number
            format: double
          max:
            type: number
            format: double
          type:
            type: string
            enum:
            - real
      - type: object
        title: VectorAlphabet
        description: A word is an array of arrays, each with one number for each input channel.
        required:
        - min
        - max
        - type
        properties:
          min:
            type: array
            items:
              type: number
              format: double
            minItems: 1
          max:
            type: array
            items:
              type: number
              format: double
            minItems: 1
          type:
            type: string
            enum:
            - vector
      - type: object
        title: WordAlphabet
        description: A word is an array of words over the alphabet `of`, and the guards are automata.
        required:
        - of
        - type
        properties:
          of:
            $ref: '#/components/schemas/Nested'
          type:
            type: string
            enum:
            - word
      description: The symbols that words are made of.
    Answer:
      type: object
      required:
      - word
      - value
      properties:
        word:
          $ref: '#/components/schemas/Word'
        value:
          $ref: '#/components/schemas/WordValue'
      additionalProperties: false
    AnswerPage:
      type: object
      required:
      - answers
      - total
      properties:
        answers:
          type: array
          items:
            $ref: '#/components/schemas/Answer'
          description: Each word with its value in force, in order of arrival, examples first.
        total:
          type: integer
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: Pass it as `after` for the next page. Null on the last.
    Chance:
      type: object
      required:
      - symbol
      - probability
      properties:
        symbol:
          $ref: '#/components/schemas/Word'
          description: As a word of one symbol.
        through:
          oneOf:
          - $ref: '#/components/schemas/Word'
            description: 'Over integers and text: every symbol up to this one has the same probability.'
          - type: 'null'
        probability:
          type: number
          format: double
    Combine:
      type: object
      required:
      - operation
      properties:
        operation:
          $ref: '#/components/schemas/Operation'
        other:
          type:
          - string
          - 'null'
          description: The id of the second model, for `sum`, `product` and `hadamard`.
        scalar:
          oneOf:
          - $ref: '#/components/schemas/Weight'
            description: For `scale`.
          - type: 'null'
        name:
          type:
          - string
          - 'null'
          description: A label for the result.
      additionalProperties: false
    ComparedOver:
      type: string
      description: |-
        `steps`: of traces, one after another. `words`: each with its value. `draws`: a sample's commonest
        words, each with the decimal logarithm of its frequency and of its probability.
      enum:
      - steps
      - words
      - draws
    Comparison:
      type: object
      required:
      - over
      - steps
      - measured
      - modelled
      properties:
        over:
          $ref: '#/components/schemas/ComparedOver'
        steps:
          type: array
          items:
            type: integer
            minimum: 0
          description: The place of each pair among all, from 1.
        measured:
          type: array
          items:
            type: number
            format: double
        modelled:
          type: array
          items:
            type: number
            format: double
    Continuation:
      type: object
      description: What to change before a session goes on. `{}` just resumes a halted one.
      properties:
        limits:
          oneOf:
          - $ref: '#/components/schemas/Limits'
            description: A limit that is left out stays as it is.
          - type: 'null'
        effort:
          oneOf:
          - $ref: '#/components/schemas/Effort'
          - type: 'null'
        state_bound:
          type:
          - integer
          - 'null'
          minimum: 0
        retract:
          type: array
          items:
            $ref: '#/components/schemas/Word'
          description: Words whose answers are withdrawn. They are asked again if they are needed.
        correct:
          type: array
          items:
            $ref: '#/components/schemas/Answer'
          description: True values. Like examples, they stand whatever was or will be answered.
        counterexamples:
          type: array
          items:
            $ref: '#/components/schemas/Word'
          description: Words on which the model is wrong. Their values are asked for.
      additionalProperties: false
      examples:
      - {}
    CurvePoint:
      type: object
      required:
      - queries
      - states
      properties:
        queries:
          type: integer
          minimum: 0
        states:
          type: integer
          minimum: 0
    DataFile:
      type: object
      description: 'Measurements, draws or labelled words: CSV, JSON Lines, PAutomaC or Abbadingo.'
      required:
      - text
      properties:
        text:
          type: string
        name:
          type:
          - string
          - 'null'
          description: For errors, and the session's label.
        input_columns:
          type: array
          items:
            type: string
          description: 'For measurements in CSV. Default: `input`, `u`, `x` or `word`.'
        output_column:
          type:
          - string
          - 'null'
          description: 'Default: `output`, `y` or `value`.'
        trace_column:
          type:
          - string
          - 'null'
          description: |-
            Tells several traces apart. Default: `trace`, `run`, `session`, `case`, `trace_id` or
            `session_id`, if there is one.
      additionalProperties: false
    DfaModel:
      type: object
      description: A word's value is whether its last state accepts.
      required:
      - kind
      - alphabet
      - initial
      - accepting
      - transitions
      properties:
        kind:
          type: string
          enum:
          - dfa
        alphabet:
          $ref: '#/components/schemas/Alphabet'
        initial:
          type: integer
          minimum: 0
        accepting:
          type: array
          items:
            type: boolean
          description: One for each state.
        transitions:
          type: array
          items:
            $ref: '#/components/schemas/Edge'
          description: A symbol without a transition rejects. Such a model gains a state for that.
        regex:
          type:
          - string
          - 'null'
          description: The regex that it was made from. An export uses it only if it matches the same strings.
      additionalProperties: false
    Dispute:
      type: object
      description: A word whose value is or was in doubt.
      required:
      - word
      - value
      - answers
      properties:
        word:
          $ref: '#/components/schemas/Word'
        value:
          $ref: '#/components/schemas/WordValue'
          description: 'The one in force: a correction, an example, or else the most frequent.'
        answers:
          type: array
          items:
            $ref: '#/components/schemas/PastAnswer'
    DisputePage:
      type: object
      required:
      - disputes
      - total
      properties:
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          description: The words whose answers differ, oldest first.
        total:
          type: integer
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: Pass it as `after` for the next page. Null on the last.
    Draw:
      type: object
      properties:
        count:
          type:
          - integer
          - 'null'
          description: 'Default: 1.'
          maximum: 1000000
          minimum: 0
        seed:
          type:
          - integer
          - 'null'
          format: int64
          description: Makes the draws repeatable.
          minimum: 0
      additionalProperties: false
    Edge:
      type: object
      required:
      - from
      - to
      properties:
        from:
          type: integer
          minimum: 0
        to:
          type: integer
          minimum: 0
        symbols:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Over a finite alphabet.
        ranges:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int64
          description: 'Over integers or text: the first and the last number or code point of each.'
      additionalProperties: false
    Effort:
      type: string
      description: How long a black box is tested before its model is accepted.
      enum:
      - quick
      - standard
      - thorough
    Equivalence:
      type: object
      description: With a `hypothesis_id` added, this is a session's verdict.
      required:
      - equivalent
      properties:
        equivalent:
          type: boolean
        counterexample:
          oneOf:
          - $ref: '#/components/schemas/Word'
            description: A shortest word on which the two differ.
          - type: 'null'
    EquivalenceQuery:
      type: object
      required:
      - hypothesis
      properties:
        hypothesis:
          $ref: '#/components/schemas/Model'
      additionalProperties: false
    Evidence:
      type: object
      description: How far a model can be trusted, as of the moment when it was stored.
      required:
      - verification
      - stop_reason
      - summary
      - tests
      - test_symbols
      - longest_test
      - membership_queries
      - repeats
      - outvoted
      - equivalence_queries
      - round_trips
      - answers
      - disagreements
      properties:
        verification:
          $ref: '#/components/schemas/Verification'
        stop_reason:
          $ref: '#/components/schemas/StopReason'
        summary:
          type: string
          description: The other fields, in plain words.
        session_id:
          type:
          - string
          - 'null'
        effort:
          oneOf:
          - $ref: '#/components/schemas/Effort'
          - type: 'null'
        state_bound:
          type:
          - integer
          - 'null'
          description: The number of states for which the test suite was complete.
          minimum: 0
        tests:
          type: integer
          description: The distinct test words that the model got right.
          minimum: 0
        test_symbols:
          type: integer
          minimum: 0
        longest_test:
          type: integer
          minimum: 0
        membership_queries:
          type: integer
          minimum: 0
        repeats:
          type: integer
          description: The queries that were repeats, besides those.
          minimum: 0
        outvoted:
          type: integer
          description: The answers that lost the vote on their word, or were corrected.
          minimum: 0
        equivalence_queries:
          type: integer
          minimum: 0
        round_trips:
          type: integer
          minimum: 0
        answers:
          type: integer
          description: The answers and examples that the model was checked against.
          minimum: 0
        disagreements:
          type: integer
          description: How many of those it gets wrong.
          minimum: 0
        fit:
          oneOf:
          - $ref: '#/components/schemas/Fit'
            description: Only a model with real weights that was learned has one.
          - type: 'null'
    Example:
      type: object
      description: A fact known beforehand or, without a value, a word worth asking about.
      required:
      - word
      properties:
        word:
          $ref: '#/components/schemas/Word'
        value:
          oneOf:
          - $ref: '#/components/schemas/WordValue'
          - type: 'null'
      additionalProperties: false
    ExchangeReply:
      oneOf:
      - type: object
        title: MembershipReply
        description: Answer these words.
        required:
        - words
        - hypothesis_id
        - type
        properties:
          words:
            type: array
            items:
              $ref: '#/components/schemas/Word'
          hypothesis_id:
            type:
            - string
            - 'null'
            description: The hypothesis that these words test, if they test one.
          repeat:
            type:
            - boolean
            - 'null'
            description: |-
              These words were answered before, and the answers are in doubt. Put each to the black box
              again, and not to a cache.
          type:
            type: string
            enum:
            - membership
      - type: object
        title: EquivalenceReply
        description: Send a verdict. Every worker is shown this until one does.
        required:
        - hypothesis_id
        - hypothesis
        - type
        properties:
          hypothesis_id:
            type: string
          hypothesis:
            $ref: '#/components/schemas/Model'
          detail:
            type:
            - string
            - 'null'
            description: Why the same query is asked again.
          type:
            type: string
            enum:
            - equivalence
      - type: object
        title: WaitReply
        description: Nothing to do yet. Ask again.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - wait
      - type: object
        title: DoneReply
        description: The model is learned and stored.
        required:
        - model_id
        - type
        properties:
          model_id:
            type: string
          questions:
            type: array
            items:
              $ref: '#/components/schemas/Word'
            description: |-
              Without a teacher: the words that would best settle what is still open. Any new answer
              continues the session.
          type:
            type: string
            enum:
            - done
      - type: object
        title: HaltedReply
        description: Learning stopped without an accepted model.
        required:
        - code
        - detail
        - model_id
        - type
        properties:
          code:
            $ref: '#/components/schemas/StopReason'
          detail:
            type: string
            description: What happened, the likely cause, and what to try.
          model_id:
            type:
            - string
            - 'null'
            description: The best model so far.
          conflict:
            type: array
            items:
              $ref: '#/components/schemas/Dispute'
            description: 'After a contradiction: the answers that cannot all be true.'
          type:
            type: string
            enum:
            - halted
      description: What the client should do next. By the time it is sent, the request's answers are on disk.
    ExchangeRequest:
      type: object
      description: Hands in work and asks for more. Start with `{}`. A request is taken whole or not at all.
      properties:
        answers:
          type: array
          items:
            $ref: '#/components/schemas/Answer'
          description: Any subset of the words handed out, in any order; or words that were never asked.
        may_differ:
          type:
          - boolean
          - 'null'
          description: An answer that differs from a stored one is then a vote, and is not refused. A real one is dropped.
        failures:
          type: array
          items:
            $ref: '#/components/schemas/Failure'
          description: Each is asked again after a pause. At a word's fifth failure, the session halts.
        verdict:
          oneOf:
          - $ref: '#/components/schemas/Verdict'
          - type: 'null'
        limit:
          type:
          - integer
          - 'null'
          description: 'The most words to take. 0 takes none. Default: 1000.'
          minimum: 0
        worker:
          type:
          - string
          - 'null'
          description: |-
            Workers with different names get different words. An exchange frees whatever the same
            worker left unanswered.
        wait_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: 'How long to wait for work before replying `wait`. Default: 20000.'
          maximum: 600000
          minimum: 0
        lease_ms:
          type:
          - integer
          - 'null'
          format: int64
          description: 'How long the words stay with this worker. Default: 60000.'
          maximum: 86400000
          minimum: 0
      additionalProperties: false
      examples:
      - {}
    Failure:
      type: object
      description: A word that the black box gave no answer to.
      required:
      - word
      - error
      properties:
        word:
          $ref: '#/components/schemas/Word'
        error:
          type: string
          description: What happened.
      additionalProperties: false
    Fit:
      type: object
      description: How a model does on values that it was not fitted to.
      required:
      - measure
      - held_out_error
      - constant_error
      - held_out
      - barely_beats_constant
      - within_tolerance
      - singular_values
      - members
      properties:
        measure:
          $ref: '#/components/schemas/Measure'
        held_out_error:
          type: number
          format: double
        constant_error:
          type: number
          format: double
          description: The error of the best constant or, for a distribution, of independent symbols.
        largest_error:
          type:
          - number
          - 'null'
          format: double
          description: The largest single error, which estimates the tolerance. Null for a distribution.
        held_out:
          type: integer
          description: How many values or words were held out.
          minimum: 0
        barely_beats_constant:
          type: boolean
          description: The model has found next to nothing that the constant lacks.
        within_tolerance:
          type: boolean
          description: Every known value is met within the tolerance, or to rounding error.
        singular_values:
          type: array
          items:
            type: number
            format: double
          description: Of the measured Hankel block if there is one, and otherwise of the model's own.
        degree:
          type:
          - integer
          - 'null'
          description: Null where guards are tables.
          minimum: 0
        regularization:
          type:
          - number
          - 'null'
          format: double
        members:
          type: integer
          description: How many fits the model is the mean of.
          minimum: 0
    FitOptions:
      type: object
      description: Overrides for a fit with real weights. What is left out is chosen on held-out data.
      properties:
        states:
          type:
          - integer
          - 'null'
          minimum: 0
        degree:
          type:
          - integer
          - 'null'
          description: Of the guards' polynomials.
          maximum: 24
          minimum: 0
        regularization:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The strength of the ridge penalty; with `thesis`, the weight τ of the norm; for a sample,
            the pseudo-count.
        prefixes:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Word'
          description: The mask's rows. The empty word is added.
        suffixes:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Word'
          description: The mask's columns. The empty word is added.
        mask_size:
          type:
          - integer
          - 'null'
          description: How many prefixes and suffixes are picked, where they are not given.
          minimum: 0
        symbols:
          oneOf:
          - $ref: '#/components/schemas/Word'
            description: The symbols σ at which guards are sampled, written as one word.
          - type: 'null'
        norm:
          oneOf:
          - $ref: '#/components/schemas/Norm'
            description: 'Default: `nuclear`.'
          - type: 'null'
      additionalProperties: false
    Fork:
      type: object
      description: How a copy of a session differs from it. A field that is left out stays as it is.
      properties:
        name:
          type:
          - string
          - 'null'
          description: The copy does not inherit the name.
        alphabet:
          oneOf:
          - $ref: '#/components/schemas/Alphabet'
            description: It must hold every word that has an answer.
          - type: 'null'
        teacher:
          oneOf:
          - $ref: '#/components/schemas/Teacher'
          - type: 'null'
        algorithm:
          oneOf:
          - $ref: '#/components/schemas/Algorithm'
          - type: 'null'
        guards:
          oneOf:
          - $ref: '#/components/schemas/Guards'
          - type: 'null'
        effort:
          oneOf:
          - $ref: '#/components/schemas/Effort'
          - type: 'null'
        state_bound:
          type:
          - integer
          - 'null'
          minimum: 0
        limits:
          oneOf:
          - $ref: '#/components/schemas/Limits'
          - type: 'null'
        repeats:
          type:
          - boolean
          - 'null'
        seed:
          type:
          - integer
          - 'null'
          format: int64
          minimum: 0
      additionalProperties: false
      examples:
      - {}
    Format:
      type: string
      description: What a model can be written as.
      enum:
      - json
      - text
      - expression
      - regex
      - dot
      - svg
      - att
      - att-rounded
      - att-symbols
    Guard:
      oneOf:
      - type: object
        title: TableGuard
        description: Over a finite alphabet. A symbol left out weighs zero.
        required:
        - values
        - type
        properties:
          values:
            $ref: '#/components/schemas/TableValues'
          type:
            type: string
            enum:
            - table
      - type: object
        title: PolynomialGuard
        description: Coefficients run from the lowest degree up.
        required:
        - coefficients
        - type
        properties:
          coefficients:
            type: array
            items:
              $ref: '#/components/schemas/Weight'
          type:
            type: string
            enum:
            - polynomial
      - type: object
        title: IntervalsGuard
        description: One value for each interval, so one more than there are borders.
        required:
        - borders
        - values
        - type
        properties:
          borders:
            type: array
            items:
              type: number
              format: double
          values:
            type: array
            items:
              $ref: '#/components/schemas/Weight'
          type:
            type: string
            enum:
            - intervals
      - type: object
        title: PiecewiseGuard
        description: The coefficients of one polynomial for each interval.
        required:
        - borders
        - pieces
        - type
        properties:
          borders:
            type: array
            items:
              type: number
              format: double
          pieces:
            type: array
            items:
              type: array
              items:
                $ref: '#/components/schemas/Weight'
          type:
            type: string
            enum:
            - piecewise
      - type: object
        title: MultivariateGuard
        description: 'A polynomial over a vector alphabet: the sum of its terms.'
        required:
        - terms
        - type
        properties:
          terms:
            type: array
            items:
              $ref: '#/components/schemas/Term'
          type:
            type: string
            enum:
            - multivariate
      - type: object
        title: SwfaGuard
        description: 'Over a word alphabet: a model over its inner alphabet, with the same weights.'
        required:
        - model
        - type
        properties:
          model:
            $ref: '#/components/schemas/Nested'
          type:
            type: string
            enum:
            - swfa
      description: |-
        A function from a symbol x to a weight. Borders increase strictly, and each is the first
        symbol of the interval after it.
    GuardClass:
      type: string
      enum:
      - table
      - polynomial
      - intervals
      - piecewise
      - swfa
    GuardLearner:
      type: object
      description: The shape that all guards share, as far as it is known.
      required:
      - guards
      - samples
      - borders
      properties:
        guards:
          $ref: '#/components/schemas/Guards'
        samples:
          $ref: '#/components/schemas/Word'
          description: The symbols whose values determine the rest, written as one word, simplest first.
        degree:
          type:
          - integer
          - 'null'
          description: The highest degree of any piece. Null for tables.
          minimum: 0
        borders:
          type: array
          items:
            type: number
            format: double
    Guards:
      type: object
      description: The class of the guards. No degree or border is needed.
      required:
      - type
      properties:
        type:
          $ref: '#/components/schemas/GuardClass'
      additionalProperties: false
    Hypothesis:
      type: object
      required:
      - hypothesis_id
      - hypothesis
      - refuted
      properties:
        hypothesis_id:
          type: string
          description: A hash of the hypothesis, so it holds across a restart.
        hypothesis:
          $ref: '#/components/schemas/Model'
        refuted:
          type: boolean
          description: A counterexample has been found since it was shown.
    Kind:
      type: string
      description: The kind of model.
      enum:
      - swfa
      - dfa
      - moore
      - mealy
      - transducer
    Limits:
      type: object
      description: Learning halts with `limit_reached` before it would pass either.
      properties:
        max_states:
          type:
          - integer
          - 'null'
          description: 'Default: 128 for `swfa`, and otherwise 4096.'
          minimum: 0
        max_queries:
          type:
          - integer
          - 'null'
          description: |-
            Counts every answer but the examples, and repeats too. Default: 100000 for `swfa` (10000 while the answers
            look like rounded floating-point numbers), 5000 with real weights, and otherwise 2000000.
          minimum: 0
      additionalProperties: false
    MealyModel:
      type: object
      description: A word's value has one output for each input.
      required:
      - kind
      - alphabet
      - initial
      - states
      - transitions
      properties:
        kind:
          type: string
          enum:
          - mealy
        alphabet:
          $ref: '#/components/schemas/Alphabet'
        initial:
          type: integer
          minimum: 0
        states:
          type: integer
          minimum: 0
        transitions:
          type: array
          items:
            $ref: '#/components/schemas/MealyTransition'
          description: Exactly one for each state and input.
      additionalProperties: false
    MealyTransition:
      type: object
      required:
      - from
      - to
      - input
      - output
      properties:
        from:
          type: integer
          minimum: 0
        to:
          type: integer
          minimum: 0
        input:
          type: string
        output:
          type: string
      additionalProperties: false
    Measure:
      type: string
      description: '`rmse`: the root of the mean squared error. `perplexity`: for each symbol of a word, and its end.'
      enum:
      - rmse
      - perplexity
    Minimize:
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          description: A label for the result.
      additionalProperties: false
    Model:
      oneOf:
      - $ref: '#/components/schemas/SwfaModel'
      - $ref: '#/components/schemas/DfaModel'
      - $ref: '#/components/schemas/MooreModel'
      - $ref: '#/components/schemas/MealyModel'
      - $ref: '#/components/schemas/TransducerModel'
      description: A model of any kind. States are numbered from 0.
    ModelPage:
      type: object
      required:
      - models
      properties:
        models:
          type: array
          items:
            $ref: '#/components/schemas/ModelSummary'
          description: Newest first.
        next:
          type:
          - string
          - 'null'
          description: Pass it as `after` for the next page. Null on the last.
    ModelSummary:
      type: object
      required:
      - id
      - created_at
      - kind
      - states
      - evidence
      properties:
        id:
          type: string
        name:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
        kind:
          $ref: '#/components/schemas/Kind'
        states:
          type: integer
          minimum: 0
        evidence:
          $ref: '#/components/schemas/Evidence'
    MooreModel:
      type: object
      description: A word's value is the output of each state on its way, the initial one included.
      required:
      - kind
      - alphabet
      - initial
      - outputs
      - transitions
      properties:
        kind:
          type: string
          enum:
          - moore
        alphabet:
          $ref: '#/components/schemas/Alphabet'
        initial:
          type: integer
          minimum: 0
        outputs:
          type: array
          items:
            type: string
          description: One for each state.
        transitions:
          type: array
          items:
            $ref: '#/components/schemas/Edge'
          description: Each symbol leaves each state exactly once.
      additionalProperties: false
    Nested:
      type: object
      description: |-
        An alphabet or a model within another. It is a plain object here, because generators of clients
        drop recursive schemas.
    NewModel:
      type: object
      description: A model to store, given as exactly one of `model`, `expression`, `att`, `dot` and `regex`.
      properties:
        model:
          oneOf:
          - $ref: '#/components/schemas/Model'
          - type: 'null'
        expression:
          type:
          - string
          - 'null'
          description: A rational expression, such as `.* [x^2] .*`. It needs `alphabet`.
        att:
          type:
          - string
          - 'null'
          description: AT&T text, as OpenFst prints it. It needs `weights`.
        dot:
          type:
          - string
          - 'null'
          description: A DFA, a Moore or Mealy machine or a transducer, as a Graphviz file.
        regex:
          type:
          - string
          - 'null'
          description: It becomes the DFA over text of the strings that match in full.
        kind:
          oneOf:
          - $ref: '#/components/schemas/Kind'
            description: 'For `dot`. Default: what the graph looks like.'
          - type: 'null'
        alphabet:
          oneOf:
          - $ref: '#/components/schemas/Alphabet'
          - type: 'null'
        weights:
          oneOf:
          - $ref: '#/components/schemas/Weights'
            description: 'Default for an expression: rational, or real over reals.'
          - type: 'null'
        name:
          type:
          - string
          - 'null'
          description: A label for lists.
      additionalProperties: false
    NextSymbol:
      type: object
      description: What follows a prefix. The probabilities of the end and of all symbols sum to 1.
      required:
      - end
      - symbols
      properties:
        end:
          type: number
          format: double
          description: The probability that the word ends here.
        symbols:
          type: array
          items:
            $ref: '#/components/schemas/Chance'
          description: In the alphabet's order, without the impossible ones.
    Norm:
      type: string
      description: |-
        What fills the gaps of a Hankel block: `frobenius` draws them to zero, and `nuclear` draws the
        block to a low rank.
      enum:
      - frobenius
      - nuclear
    ObservationTable:
      type: object
      description: |-
        The observation table. The target needs a state for each prefix. The default learner of
        machines keeps a tree of its answers instead, and so has no suffixes.
      required:
      - prefixes
      - suffixes
      - hankel
      properties:
        prefixes:
          type: array
          items:
            $ref: '#/components/schemas/Word'
        suffixes:
          type: array
          items:
            $ref: '#/components/schemas/Word'
        hankel:
          type: array
          items:
            type: array
            items:
              $ref: '#/components/schemas/WordValue'
          description: |-
            A row for each prefix, with its value before each suffix. With outputs, a cell leaves out
            those that come before the prefix's state.
    Operation:
      type: string
      description: '`product` is the Cauchy product, and `hadamard` the product word by word.'
      enum:
      - sum
      - product
      - hadamard
      - scale
      - star
    PastAnswer:
      type: object
      description: One answer as it was given.
      required:
      - word
      - value
      properties:
        word:
          $ref: '#/components/schemas/Word'
        value:
          $ref: '#/components/schemas/WordValue'
        worker:
          type:
          - string
          - 'null'
        at:
          type:
          - string
          - 'null'
          format: date-time
          description: An example has none.
      additionalProperties: false
    PastHypothesis:
      type: object
      description: One of a session's hypotheses, and what became of it.
      required:
      - number
      - states
      properties:
        number:
          type: integer
          minimum: 0
        states:
          type: integer
          minimum: 0
        hypothesis:
          oneOf:
          - $ref: '#/components/schemas/Model'
            description: Null once the session's earlier hypotheses fill 8 MiB, unless it is the last.
          - type: 'null'
        counterexample:
          oneOf:
          - $ref: '#/components/schemas/Word'
            description: The word that refuted it.
          - type: 'null'
        answer:
          oneOf:
          - $ref: '#/components/schemas/WordValue'
            description: The counterexample's true value.
          - type: 'null'
        predicted:
          oneOf:
          - $ref: '#/components/schemas/WordValue'
            description: Its value under the hypothesis.
          - type: 'null'
    Phase:
      type: string
      description: |-
        `computing`: the learner is at work. `asking`: it waits for answers. `testing`: it waits for
        answers that test a hypothesis. `judging`: it waits for a verdict. `idle`: it is not in
        memory, and resumes on the next request.
      enum:
      - computing
      - asking
      - testing
      - judging
      - idle
      - ended
    Problem:
      type: object
      description: A refusal. With a status below 500, nothing has changed.
      required:
      - title
      - status
      - code
      - detail
      properties:
        title:
          type: string
          description: The standard phrase for the status.
        status:
          type: integer
          format: int32
          minimum: 0
        code:
          $ref: '#/components/schemas/ProblemCode'
        detail:
          type: string
          description: Names the cause, and quotes the offending field, value or id.
        field:
          type:
          - string
          - 'null'
          description: The path to the offending value in the request.
    ProblemCode:
      type: string
      description: Stable names for the kinds of error.
      enum:
      - bad_request
      - malformed_json
      - unauthorized
      - foreign_host
      - foreign_origin
      - not_found
      - no_hypothesis
      - method_not_allowed
      - contradiction
      - too_large
      - invalid_input
      - false_counterexample
      - too_many
      - internal
      - database_unavailable
    Progress:
      type: object
      required:
      - states
      - membership_queries
      - repeats
      - outvoted
      - equivalence_queries
      - round_trips
      properties:
        states:
          type: integer
          description: The states found so far.
          minimum: 0
        membership_queries:
          type: integer
          description: The distinct words answered, apart from the examples.
          minimum: 0
        repeats:
          type: integer
          description: The further answers to those words, each of which is a query too.
          minimum: 0
        outvoted:
          type: integer
          description: The answers that differ from their word's value in force.
          minimum: 0
        equivalence_queries:
          type: integer
          description: The verdicts that told the session something new.
          minimum: 0
        round_trips:
          type: integer
          description: The exchanges that told the session something new.
          minimum: 0
        held_out_error:
          type:
          - number
          - 'null'
          format: double
          description: 'With real weights: the error of the best fit so far.'
    Session:
      type: object
      required:
      - id
      - created_at
      - status
      - phase
      - progress
      - pending
      - spec
      properties:
        id:
          type: string
        created_at:
          type: string
          format: date-time
        status:
          $ref: '#/components/schemas/Status'
        phase:
          $ref: '#/components/schemas/Phase'
        progress:
          $ref: '#/components/schemas/Progress'
        pending:
          type: integer
          description: The words of the current batch that still need an answer.
          minimum: 0
        spec:
          $ref: '#/components/schemas/SessionSpec'
          description: With every default filled in.
        stop_reason:
          oneOf:
          - $ref: '#/components/schemas/StopReason'
          - type: 'null'
        detail:
          type:
          - string
          - 'null'
          description: Why the session halted, the likely cause, and what to try.
        model_id:
          type:
          - string
          - 'null'
        conflict:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          description: 'After a contradiction: the answers that cannot all be true.'
    SessionEvent:
      type: object
      description: The fields of one server-sent event.
      required:
      - id
      - data
      properties:
        id:
          type: string
        data:
          type: string
          description: A `SessionState`.
          contentMediaType: application/json
    SessionPage:
      type: object
      required:
      - sessions
      properties:
        sessions:
          type: array
          items:
            $ref: '#/components/schemas/Session'
          description: Newest first.
        next:
          type:
          - string
          - 'null'
          description: Pass it as `after` for the next page. Null on the last.
    SessionSpec:
      type: object
      description: What to learn. Only `kind` and `alphabet` are required.
      required:
      - kind
      properties:
        kind:
          $ref: '#/components/schemas/Kind'
        alphabet:
          oneOf:
          - $ref: '#/components/schemas/Alphabet'
            description: Required, unless it comes from `teacher_model`.
          - type: 'null'
        name:
          type:
          - string
          - 'null'
          description: A label to find the session by. Its model inherits it.
        teacher:
          oneOf:
          - $ref: '#/components/schemas/Teacher'
            description: |-
              Default: `membership`, `full` with a `teacher_model` whose weights are not real, and `none`
              with a `sample`.
          - type: 'null'
        teacher_model:
          type:
          - string
          - 'null'
          description: The id of a stored model that answers every query, so that the session runs by itself.
        algorithm:
          oneOf:
          - $ref: '#/components/schemas/Algorithm'
          - type: 'null'
        weights:
          oneOf:
          - $ref: '#/components/schemas/Weights'
            description: |-
              For `swfa`: rational, modular or real. Default: the teacher model's; real over reals and
              vectors and for a `sample`; otherwise rational.
          - type: 'null'
        guards:
          oneOf:
          - $ref: '#/components/schemas/Guards'
            description: |-
              For `swfa`. Default: `table` on a finite alphabet, `swfa` on words, `polynomial` on
              reals and vectors, otherwise `piecewise`.
          - type: 'null'
        examples:
          type: array
          items:
            $ref: '#/components/schemas/Example'
          description: 'Not repeated when a session is read: those with a value are its first answers.'
        traces:
          type: array
          items:
            $ref: '#/components/schemas/Trace'
          description: They become examples. With real weights they are fitted whole, by the error of a free run.
        sample:
          type: array
          items:
            $ref: '#/components/schemas/Word'
          description: Draws from a distribution, which is learned as a probabilistic automaton.
        answers:
          type: array
          items:
            $ref: '#/components/schemas/PastAnswer'
          description: From an export of another session. They count as queries, and several to one word are a vote.
        counterexamples:
          type: array
          items:
            $ref: '#/components/schemas/Word'
          description: 'From an export too: the words that refuted its hypotheses, in order.'
        fit:
          oneOf:
          - $ref: '#/components/schemas/FitOptions'
            description: For real weights.
          - type: 'null'
        effort:
          oneOf:
          - $ref: '#/components/schemas/Effort'
            description: 'Default: `standard`.'
          - type: 'null'
        state_bound:
          type:
          - integer
          - 'null'
          description: |-
            For a machine's black box: the most states that it can have. The model must then pass a
            test suite that is complete for that many.
          minimum: 0
        limits:
          oneOf:
          - $ref: '#/components/schemas/Limits'
          - type: 'null'
        repeats:
          type:
          - boolean
          - 'null'
          description: |-
            Whether an answer that is in doubt is asked for again. Default: true where clients give exact
            answers.
        seed:
          type:
          - integer
          - 'null'
          format: int64
          description: Makes the service's random choices repeatable. One is drawn if it is left out.
          minimum: 0
      additionalProperties: false
      examples:
      - alphabet:
          max: 255
          min: 0
          type: integer
        kind: swfa
    SessionState:
      type: object
      description: One event of a session's stream. Each is complete, so a client that has missed some loses nothing.
      required:
      - session
      - workers
      - curve
      - hypotheses
      properties:
        session:
          $ref: '#/components/schemas/Session'
        workers:
          type: array
          items:
            $ref: '#/components/schemas/Worker'
          description: Those seen last, since the session came into memory.
        curve:
          type: array
          items:
            $ref: '#/components/schemas/CurvePoint'
          description: Where the number of states changed, at up to 200 points.
        hypotheses:
          type: integer
          description: How many there are to step through.
          minimum: 0
    Signal:
      type: object
      required:
      - word
      properties:
        word:
          $ref: '#/components/schemas/Word'
          description: The inputs, from the initial state on.
      additionalProperties: false
    SocketError:
      allOf:
      - $ref: '#/components/schemas/Problem'
      - type: object
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - error
      description: A refusal over a WebSocket. The socket stays open.
    SocketReply:
      oneOf:
      - $ref: '#/components/schemas/ExchangeReply'
      - $ref: '#/components/schemas/SocketError'
      description: What the service sends over a WebSocket, one for each message that it receives.
    Status:
      type: string
      enum:
      - running
      - done
      - halted
    StopReason:
      type: string
      description: Why learning stopped. `not_learned` marks a model that no session made.
      enum:
      - teacher_confirmed
      - tests_passed
      - examples_fitted
      - best_fit
      - diverged
      - needs_example
      - limit_reached
      - contradiction
      - teacher_failed
      - cancelled
      - not_learned
    StoredModel:
      allOf:
      - type: object
        required:
        - id
        - created_at
        - kind
        - states
        - evidence
        properties:
          id:
            type: string
          name:
            type:
            - string
            - 'null'
          created_at:
            type: string
            format: date-time
          kind:
            $ref: '#/components/schemas/Kind'
          states:
            type: integer
            minimum: 0
          evidence:
            $ref: '#/components/schemas/Evidence'
      - type: object
        required:
        - model
        properties:
          model:
            $ref: '#/components/schemas/Model'
    SwfaModel:
      type: object
      description: |-
        A symbolic weighted automaton. A word's value is the sum over all paths of the initial weight,
        times each guard's value on its symbol, times the final weight.
      required:
      - kind
      - alphabet
      - weights
      - initial
      - final
      - transitions
      properties:
        kind:
          type: string
          enum:
          - swfa
        alphabet:
          $ref: '#/components/schemas/Alphabet'
        weights:
          $ref: '#/components/schemas/Weights'
        initial:
          type: array
          items:
            $ref: '#/components/schemas/Weight'
          description: One weight for each state. States are numbered from 0.
        final:
          type: array
          items:
            $ref: '#/components/schemas/Weight'
          description: One weight for each state.
        transitions:
          type: array
          items:
            $ref: '#/components/schemas/Transition'
          description: Two states without a transition have the zero guard; with several, the sum.
      additionalProperties: false
    TableValues:
      type: object
      description: The weight of each name.
      additionalProperties:
        $ref: '#/components/schemas/Weight'
      propertyNames:
        type: string
    Teacher:
      type: string
      description: |-
        `membership`: a black box; the service tests its own hypotheses.
        `full`: the client also answers equivalence queries.
        `none`: nothing is asked; a `dfa`, `mealy` or `moore` is inferred from the examples, or an
        `swfa` with real weights is fitted to examples, traces or a sample.
      enum:
      - membership
      - full
      - none
    Term:
      type: object
      description: A coefficient times each channel to its power.
      required:
      - powers
      - coefficient
      properties:
        powers:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        coefficient:
          $ref: '#/components/schemas/Weight'
      additionalProperties: false
    Trace:
      type: object
      description: A run from the initial state, as a logger records it.
      required:
      - word
      - values
      properties:
        word:
          $ref: '#/components/schemas/Word'
        values:
          type: array
          items:
            $ref: '#/components/schemas/WordValue'
          description: The value of each prefix but the empty one. For `mealy`, each may be just the last output.
      additionalProperties: false
    TransducerModel:
      type: object
      description: A word's value is the outputs of its transitions, run together in one array.
      required:
      - kind
      - alphabet
      - initial
      - states
      - transitions
      properties:
        kind:
          type: string
          enum:
          - transducer
        alphabet:
          $ref: '#/components/schemas/Alphabet'
        initial:
          type: integer
          minimum: 0
        states:
          type: integer
          minimum: 0
        transitions:
          type: array
          items:
            $ref: '#/components/schemas/TransducerTransition'
          description: Exactly one for each state and input.
      additionalProperties: false
    TransducerTransition:
      type: object
      required:
      - from
      - to
      - input
      - output
      properties:
        from:
          type: integer
          minimum: 0
        to:
          type: integer
          minimum: 0
        input:
          type: string
        output:
          type: array
          items:
            type: string
      additionalProperties: false
    Transition:
      type: object
      required:
      - from
      - to
      - guard
      properties:
        from:
          type: integer
          minimum: 0
        to:
          type: integer
          minimum: 0
        guard:
          $ref: '#/components/schemas/Guard'
      additionalProperties: false
    Values:
      type: object
      required:
      - values
      properties:
        values:
          type: array
          items:
            $ref: '#/components/schemas/WordValue'
          description: In the order of the words.
    Verdict:
      type: object
      description: The answer to an equivalence query.
      required:
      - hypothesis_id
      - equivalent
      properties:
        hypothesis_id:
          type: string
        equivalent:
          type: boolean
        counterexample:
          oneOf:
          - $ref: '#/components/schemas/Word'
            description: A word on which the hypothesis is wrong. Required unless `equivalent` is true.
          - type: 'null'
      additionalProperties: false
    Verification:
      type: string
      description: |-
        `confirmed`: the teacher said that it is right. `complete`: it is right if the black box has at
        most `state_bound` states. `tested`: it passed every test of its effort, which is no proof.
        `inferred`: it agrees with the examples, and is a guess beyond them. `fitted`: it has real
        weights, and the error that `fit` gives. `unverified`: none of these.
      enum:
      - confirmed
      - complete
      - tested
      - inferred
      - fitted
      - unverified
    Weight:
      anyOf:
      - type: string
      - type: number
      - type: boolean
      description: An exact weight is written as a string such as "-3/4", and read from that, "0.75" or "1e-3". In a model, a JSON number must be an integer of at most 64 bits. A real weight is a number, and a boolean one true or false.
    Weights:
      oneOf:
      - type: object
        title: RationalWeights
        description: Exact fractions.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - rational
      - type: object
        title: ModularWeights
        description: The integers modulo a prime below 2^64. Any number given stands for its residue.
        required:
        - modulus
        - type
        properties:
          modulus:
            type: integer
            format: int64
            minimum: 0
          type:
            type: string
            enum:
            - modular
      - type: object
        title: BooleanWeights
        description: 'Or and and: a symbolic automaton. Not for sessions.'
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - boolean
      - type: object
        title: NaturalWeights
        description: 0, 1, 2, … Not for sessions.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - natural
      - type: object
        title: TropicalWeights
        description: Minimum and plus on exact fractions, with "inf" as the zero. Not for sessions.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - tropical
      - type: object
        title: RealWeights
        description: Double-precision floats.
        required:
        - type
        properties:
          tolerance:
            type:
            - number
            - 'null'
            format: double
            description: |-
              For a session: the absolute error that an answer may have. Without it, the model's
              error on held-out answers stands in.
            minimum: 0
          type:
            type: string
            enum:
            - real
      description: What the values of words are.
    Word:
      anyOf:
      - type: string
      - type: array
        items: {}
      description: 'A string over a text alphabet. Otherwise an array of symbols: names, numbers, vectors or words.'
    WordValue:
      anyOf:
      - type: string
      - type: number
      - type: boolean
      - type: array
        items:
          type: string
      description: 'For `swfa` a weight: a string such as "-3/4", or a JSON number, which is read exactly as written. With real weights an answer may be "unknown". For `dfa` true or false. For the other kinds an array of outputs.'
    Words:
      type: object
      required:
      - words
      properties:
        words:
          type: array
          items:
            $ref: '#/components/schemas/Word'
      additionalProperties: false
    Worker:
      type: object
      required:
      - answers
      - holds
      - last_seen
      properties:
        name:
          type:
          - string
          - 'null'
        answers:
          type: integer
          description: The new answers that it has handed in.
          minimum: 0
        holds:
          type: integer
          description: The open words that are leased to it.
          minimum: 0
        last_seen:
          type: string
          format: date-time
  securitySchemes:
    token:
      type: http
      scheme: bearer
security:
- {}
- token: []
tags:
- name: sessions
  description: Start a session, and answer its queries
- name: inspection
  description: Look inside a session, with no side effects
- name: models
  description: Stored models
- name: teaching
  description: A stored model answers queries
- name: service
  description: The service itself
