package dev.weft.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weft.console.pages.Counts;
import dev.weft.console.pages.Pages;
import dev.weft.console.pages.Parameters;
import dev.weft.durable.DatabaseException;
import dev.weft.durable.RunClient;
import dev.weft.durable.SnapshotException;
import dev.weft.durable.cli.Actions.Outcome;
import dev.weft.durable.cli.ValueType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * Answers each request. A GET is a page, and changes nothing. A POST is an action, whose answer is a line of text.
 * Every path is in one folder and every link is relative, so a proxy may put the console under any prefix.
 */
final class Routes implements HttpHandler {
    private static final System.Logger LOG = System.getLogger("dev.weft.console");
    private static final int MAX_BODY = 4 << 20;
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private static final Map<String, String> FILES =
            Map.of("/console.css", "text/css", "/console.js", "text/javascript", "/icon.svg", "image/svg+xml");

    private record Reply(int status, String type, String body) {
        static Reply html(int status, String body) {
            return new Reply(status, "text/html", body);
        }

        static Reply text(int status, String body) {
            return new Reply(status, "text/plain", body);
        }
    }

    private final Guard guard;
    private final Counts counts;
    private final Pages pages;
    private final Forms forms;

    Routes(RunClient engine, Settings settings, Executor background) {
        List<String> types = settings.types().stream().map(ValueType::name).toList();
        this.guard = new Guard(settings);
        this.counts = new Counts(engine, background);
        this.pages = new Pages(engine, counts, settings.title(), types, settings.readOnly());
        this.forms = new Forms(engine, settings);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            send(exchange, answer(exchange));
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        boolean signedIn = false;
        try {
            guard.requireOwnSite(exchange);
            signedIn = guard.isSignedIn(exchange);
            String path = exchange.getRequestURI().getRawPath();
            Parameters query = Parameters.parse(exchange.getRequestURI().getRawQuery());
            return switch (exchange.getRequestMethod()) {
                case "GET", "HEAD" -> get(exchange, path, query, signedIn);
                case "POST" -> post(exchange, path, query, signedIn);
                default -> {
                    exchange.getResponseHeaders().set("Allow", "GET, HEAD, POST");
                    throw new Refused(405, "The console takes only GET, HEAD and POST.");
                }
            };
        } catch (RuntimeException failure) {
            int status = statusOf(failure);
            if (status == 500) {
                LOG.log(Level.ERROR, "The console failed to answer a request", failure);
            }
            String message = status == 500 ? failure.toString() : String.valueOf(failure.getMessage());
            return signedIn && exchange.getRequestMethod().equals("GET")
                    ? Reply.html(status, pages.problem(message))
                    : Reply.text(status, message);
        }
    }

    private static int statusOf(RuntimeException failure) {
        if (failure instanceof Refused refused) {
            return refused.status;
        } else if (failure instanceof IllegalArgumentException || failure instanceof SnapshotException) {
            return 400;
        } else if (failure instanceof NoSuchElementException) {
            return 404;
        }
        // An engine that has been closed throws IllegalStateException.
        return failure instanceof DatabaseException || failure instanceof IllegalStateException ? 503 : 500;
    }

    private Reply get(HttpExchange exchange, String path, Parameters query, boolean signedIn) throws IOException {
        String fileType = FILES.get(path);
        if (fileType != null) {
            try (InputStream file = Objects.requireNonNull(Routes.class.getResourceAsStream(path.substring(1)))) {
                return new Reply(200, fileType, new String(file.readAllBytes(), UTF_8));
            }
        }
        if (guard.isToken(query.get("token").strip())) {
            guard.signIn(exchange);
            exchange.getResponseHeaders().set("Location", "./");
            return Reply.text(303, "Signed in.");
        } else if (!signedIn) {
            return Reply.html(403, pages.signIn(query.has("token")));
        }
        return Reply.html(
                200,
                switch (path) {
                    case "/" -> pages.runs(query);
                    case "/run" -> pages.run(query);
                    case "/workflows" -> pages.workflows();
                    default -> throw new Refused(404, "There is no such page.");
                });
    }

    private Reply post(HttpExchange exchange, String path, Parameters query, boolean signedIn) throws IOException {
        if (!signedIn) {
            throw new Refused(403, "You are not signed in. Open the address that the console printed when it started.");
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY + 1);
        if (body.length > MAX_BODY) {
            throw new Refused(413, "The form is larger than 4 MiB.");
        }
        Outcome outcome = forms.submit(path, query, Parameters.parse(new String(body, UTF_8)));
        counts.expire();
        exchange.getResponseHeaders().set("Location", Parameters.linkToRun(outcome.id()));
        return Reply.text(outcome.accepted() ? 200 : 409, outcome.message());
    }

    private static void send(HttpExchange exchange, Reply reply) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", reply.type + "; charset=utf-8");
        headers.set("Content-Security-Policy", POLICY);
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Referrer-Policy", "same-origin");
        headers.set("Cache-Control", "no-store");
        // The JDK's server writes headers and body apart. On a kept connection, Nagle's algorithm then costs 40 ms.
        headers.set("Connection", "close");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(reply.status, -1);
        } else {
            byte[] body = reply.body.getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
