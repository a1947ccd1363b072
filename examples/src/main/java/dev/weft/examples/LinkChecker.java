package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.RetryPolicy;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.sync.Semaphore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds the broken links of a web site.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/LinkChecker.java URL</pre>
 *
 * <p>It reads every page on the same host and port, and checks links to other sites without following them further. The
 * exit status is 0 if all links work, 1 if some do not, and 2 for a bad argument.
 */
public final class LinkChecker {
    private static final int MAX_PAGE_BYTES = 8 << 20;
    private static final Pattern COMMENT = Pattern.compile("<!--.*?-->", Pattern.DOTALL);
    private static final Pattern LINK =
            Pattern.compile("(?i)<[a-z][^<>]*?\\s(?:href|src)\\s*=\\s*(\"[^\"]*\"|'[^']*'|[^\\s>]+)");

    /** What a server answered. {@code html} is empty unless the page is one to read. */
    private record Page(URI uri, int status, String html) {}

    private final HttpClient client =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    private final Set<URI> seen = ConcurrentHashMap.newKeySet();
    private final Map<String, String> broken = new ConcurrentSkipListMap<>();
    private final AtomicInteger checked = new AtomicInteger();
    private final URI start;
    private final Semaphore requests;
    private final Duration timeout;
    private final RetryPolicy retries;

    LinkChecker(URI start, int concurrency, Duration timeout, RetryPolicy retries) {
        this.start = start;
        this.requests = new Semaphore(concurrency);
        this.timeout = timeout;
        this.retries = retries.when(failure -> failure instanceof IOException || failure instanceof TimedOutException);
    }

    /** Returns each broken link, with what is wrong and where it was found. */
    @Suspends
    Map<String, String> check(PrintStream progress) {
        Weft.scope(outer -> {
            Task<?> ticker = outer.launch("progress", () -> {
                while (true) {
                    showProgress(progress);
                    Weft.sleep(Duration.ofMillis(200));
                }
            });
            Weft.scope(crawl -> visit(crawl, start.toString(), start));
            ticker.cancel();
        });
        showProgress(progress);
        progress.println();
        return broken;
    }

    private void showProgress(PrintStream progress) {
        progress.printf(Locale.ROOT, "\r%d of %d checked, %d broken", checked.get(), seen.size(), broken.size());
        progress.flush();
    }

    private void visit(Scope crawl, String link, URI from) {
        String where = link.equals(from.toString()) ? "" : " (on " + from + ")";
        URI uri;
        try {
            URI base = from.getRawPath().isEmpty() ? from.resolve("/") : from;
            String reference = link.replaceFirst("(?s)#.*", "").replace(" ", "%20");
            if (reference.isEmpty() || reference.startsWith("?")) { // URI.resolve would drop the page's own name
                reference = reference.isEmpty() ? base.toString() : base.getRawPath() + reference;
            }
            uri = base.resolve(new URI(reference));
        } catch (URISyntaxException e) {
            if (!link.matches("(?is)(?!https?:)[a-z][a-z0-9+.-]*:.*")) { // javascript: and data: need not parse
                broken.put(link, e.getReason() + where);
            }
            return;
        }
        if (isHttp(uri) && seen.add(uri)) {
            crawl.launch(uri.toString(), () -> {
                try {
                    Page page =
                            Weft.retry(retries, () -> requests.withPermit(() -> Weft.timeout(timeout, () -> get(uri))));
                    if (page.status() >= 300) {
                        broken.put(uri.toString(), "HTTP " + page.status() + where);
                    }
                    links(page.html()).forEach(next -> visit(crawl, next, page.uri()));
                } catch (IOException | TimedOutException | IllegalArgumentException e) {
                    broken.put(
                            uri.toString(),
                            Objects.toString(e.getMessage(), e.getClass().getSimpleName()) + where);
                }
                checked.incrementAndGet();
            });
        }
    }

    @Suspends
    private Page get(URI uri) throws IOException {
        HttpResponse<Publisher<List<ByteBuffer>>> response = Weft.awaitOwned(
                client.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofPublisher()), IOException.class);
        int status = response.statusCode();
        boolean toRead = status < 300
                && Objects.equals(response.uri().getAuthority(), start.getAuthority())
                && response.headers().firstValue("Content-Type").orElse("").startsWith("text/html");
        String html = read(response.body(), toRead ? MAX_PAGE_BYTES : 0);
        if (status >= 500 || status == 429) {
            throw new IOException("HTTP " + status);
        }
        return new Page(response.uri(), status, html);
    }

    /** Downloads a body until it ends or passes the limit. A timeout drops the connection. */
    @Suspends
    private static String read(Publisher<List<ByteBuffer>> body, int limit) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var done = new CompletableFuture<String>();
        body.subscribe(new Subscriber<>() {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored")
            public void onSubscribe(Subscription subscription) {
                done.whenComplete((text, failure) -> subscription.cancel());
                onNext(List.of());
                subscription.request(Long.MAX_VALUE);
            }

            @Override
            public void onNext(List<ByteBuffer> buffers) {
                for (ByteBuffer buffer : buffers) {
                    var chunk = new byte[buffer.remaining()];
                    buffer.get(chunk);
                    bytes.writeBytes(chunk);
                }
                if (bytes.size() >= limit) {
                    onComplete();
                }
            }

            @Override
            public void onError(Throwable failure) {
                done.completeExceptionally(failure);
            }

            @Override
            public void onComplete() {
                done.complete(bytes.toString(UTF_8));
            }
        });
        return Weft.awaitOwned(done, IOException.class);
    }

    static List<String> links(String html) {
        List<String> links = new ArrayList<>();
        for (MatchResult match :
                LINK.matcher(COMMENT.matcher(html).replaceAll("")).results().toList()) {
            links.add(match.group(1)
                    .replaceAll("^[\"']|[\"']$", "")
                    .replace("&amp;", "&")
                    .strip());
        }
        return links;
    }

    private static boolean isHttp(URI uri) {
        return "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
    }

    public static void main(String[] args) {
        System.exit(run(args, System.out, System.err));
    }

    static int run(String[] args, PrintStream out, PrintStream err) {
        URI start;
        try {
            start = new URI(args.length == 1 ? args[0] : "");
        } catch (URISyntaxException e) {
            err.println("LinkChecker: " + e.getMessage());
            return 2;
        }
        if (!isHttp(start) || start.getHost() == null) {
            err.println("usage: LinkChecker URL, where URL starts with http:// or https://");
            return 2;
        }
        var checker = new LinkChecker(start, 8, Duration.ofSeconds(10), RetryPolicy.attempts(3));
        Map<String, String> broken = Weft.call(() -> checker.check(err));
        broken.forEach((link, problem) -> out.println(link + ": " + problem));
        return broken.isEmpty() ? 0 : 1;
    }
}
