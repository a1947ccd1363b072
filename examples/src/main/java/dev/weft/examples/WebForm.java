package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.control.Continuation;
import dev.weft.control.Control;
import dev.weft.control.Prompt;
import dev.weft.net.HttpException;
import dev.weft.net.HttpServer;
import dev.weft.net.Request;
import dev.weft.net.Response;
import java.io.IOException;
import java.net.URLDecoder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * A web form of several pages, written as one method: {@link #bookTable}. It listens on the loopback address.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/WebForm.java PORT</pre>
 *
 * <p>To ask a question, the method captures the rest of its work as a continuation, which the server keeps under the
 * page's address. An answer resumes a copy of it. The original never changes, so the back button and a second tab need no
 * code: each answer to a page starts its own branch, with the variables as they were when that page was made.
 */
public final class WebForm {
    private static final int MAX_PAGES = 10_000;
    static final Duration MAX_AGE = Duration.ofMinutes(30);

    /** This bounds an answer, and so the memory that a page can hold. */
    private static final int MAX_BODY_BYTES = 1024;

    private static final String PAGE_PATH = "/page/";
    private static final String FIELD = "answer=";

    /** Some text, and the work that an answer to it resumes; the last page has none. */
    private record Page(String text, Optional<Continuation<String, Page>> rest) {}

    private final Pages pages;

    /** The clock gives nanoseconds, as {@link System#nanoTime} does. */
    WebForm(int maxPages, LongSupplier clock) {
        pages = new Pages(maxPages, clock);
    }

    /**
     * The whole form. Each branch has its own variables, but shares the objects that they refer to, so the order is kept in
     * a string and not in a list that one tab could change under another.
     */
    @Suspends
    private static Page bookTable(Prompt<Page> browser) {
        String name = ask(browser, "What is your name?");
        String guests = ask(browser, "How many are coming, " + name + "?");
        while (!guests.matches("[1-6]")) {
            guests = ask(browser, "A table seats 1 to 6, not " + guests + ". How many are coming?");
        }
        String dishes = "";
        for (int guest = 1; guest <= Integer.parseInt(guests); guest++) {
            dishes += (guest == 1 ? "" : ", ") + ask(browser, "What will guest " + guest + " eat?");
        }
        return new Page("A table for " + guests + " in the name of " + name + ": " + dishes + ".", Optional.empty());
    }

    /** Shows a page, and returns its answer: once for each time that the page is submitted. */
    @Suspends
    private static String ask(Prompt<Page> browser, String question) {
        return browser.<String>shift(rest -> new Page(question, Optional.of(rest)));
    }

    public static void main(String[] args) {
        if (args.length != 1 || !args[0].matches("\\d{1,5}") || Integer.parseInt(args[0]) > 65_535) {
            System.err.println("usage: WebForm PORT, where PORT is from 0 (any) to 65535");
            System.exit(2);
        }
        try {
            Weft.run(scope -> {
                HttpServer server = new WebForm(MAX_PAGES, System::nanoTime).start(scope, Integer.parseInt(args[0]));
                System.out.println("Open http://localhost:" + server.port() + "/");
            });
        } catch (IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(2);
        }
    }

    @Suspends
    HttpServer start(Scope scope, int port) throws IOException {
        return HttpServer.builder().port(port).maxBodyBytes(MAX_BODY_BYTES).start(scope, this::handle);
    }

    @Suspends
    private Response handle(Request request) {
        boolean reading = request.method().equals("GET") || request.method().equals("HEAD");
        if (request.path().equals("/")) {
            return reading ? redirectTo(Control.reset(WebForm::bookTable)) : onlyAllow("GET, HEAD");
        }
        if (!request.path().startsWith(PAGE_PATH)) {
            throw new HttpException(404, "Not found");
        }
        Page page = pages.find(request.path().substring(PAGE_PATH.length())).orElse(null);
        if (page == null) {
            return html(410, "<p>This page has expired. <a href=\"/\">Start again</a>.</p>");
        }
        if (reading) {
            return show(page);
        }
        if (page.rest().isEmpty() || !request.method().equals("POST")) {
            return onlyAllow(page.rest().isEmpty() ? "GET, HEAD" : "GET, HEAD, POST");
        }
        return redirectTo(page.rest().orElseThrow().resume(answerIn(request.text())));
    }

    /** Each page gets an address of its own, so reloading it or going back to it submits nothing again. */
    private Response redirectTo(Page page) {
        return Response.of(303).header("Location", PAGE_PATH + pages.add(page));
    }

    private static Response onlyAllow(String methods) {
        return Response.of(405).header("Allow", methods);
    }

    private static String answerIn(String form) {
        if (!form.startsWith(FIELD) || form.contains("&")) {
            throw new HttpException(400, "The form must have one field, named answer");
        }
        try {
            return URLDecoder.decode(form.substring(FIELD.length()), UTF_8).strip();
        } catch (IllegalArgumentException malformed) {
            throw new HttpException(400, "The answer is not properly percent-encoded");
        }
    }

    /** A page's text holds users' answers, and this is the only place where it enters HTML. */
    private static Response show(Page page) {
        String text = page.text().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        String form = """
                <form method="post"><input name="answer" maxlength="100" required autofocus> <button>Next</button></form>""";
        return html(200, "<p>" + text + "</p>\n" + (page.rest().isEmpty() ? "" : form));
    }

    /** A page's address is all that it takes to read it, so the headers keep it from shared caches and other sites. */
    private static Response html(int status, String body) {
        return Response.of(status)
                .header("Content-Type", "text/html; charset=utf-8")
                .header("Cache-Control", "private")
                .header("Referrer-Policy", "no-referrer")
                .text("<!doctype html>\n<title>Book a table</title>\n" + body + "\n");
    }

    /** The most recent pages, by random id. A page that is dropped needs no cleaning up: a continuation is only memory. */
    private static final class Pages {
        private static final int ID_BYTES = 16;

        private record Stored(Page page, long createdAt) {}

        private final SecureRandom random = new SecureRandom();
        private final Map<String, Stored> oldestFirst = new LinkedHashMap<>();
        private final int capacity;
        private final LongSupplier clock;

        Pages(int capacity, LongSupplier clock) {
            this.capacity = capacity;
            this.clock = clock;
        }

        synchronized String add(Page page) {
            byte[] bytes = new byte[ID_BYTES];
            random.nextBytes(bytes);
            String id = HexFormat.of().formatHex(bytes);
            oldestFirst.put(id, new Stored(page, clock.getAsLong()));
            evict();
            return id;
        }

        synchronized Optional<Page> find(String id) {
            evict();
            return Optional.ofNullable(oldestFirst.get(id)).map(Stored::page);
        }

        private void evict() {
            long now = clock.getAsLong();
            for (Iterator<Stored> each = oldestFirst.values().iterator(); each.hasNext(); each.remove()) {
                if (now - each.next().createdAt() <= MAX_AGE.toNanos() && oldestFirst.size() <= capacity) {
                    return;
                }
            }
        }
    }
}
