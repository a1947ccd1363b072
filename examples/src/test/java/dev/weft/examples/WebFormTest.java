package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.net.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Blocking
class WebFormTest {
    private static final int MAX_PAGES = 12;
    private static final HttpClient BROWSER = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final Scope scope = Scope.open(Dispatchers.cpu(), failures::add);
    private final AtomicLong nanos = new AtomicLong();
    private HttpServer server;
    private URI home;

    @BeforeEach
    void start() throws IOException {
        server = new WebForm(MAX_PAGES, nanos::get).start(scope, 0);
        home = URI.create("http://localhost:" + server.port() + "/");
    }

    @AfterEach
    void stop() {
        scope.close();
        scope.join();
        assertThat(failures).isEmpty();
    }

    private static HttpResponse<String> open(URI address) throws Exception {
        return BROWSER.send(HttpRequest.newBuilder(address).build(), BodyHandlers.ofString());
    }

    private static HttpResponse<String> post(URI address, String form) throws Exception {
        return BROWSER.send(
                HttpRequest.newBuilder(address)
                        .POST(BodyPublishers.ofString(form))
                        .build(),
                BodyHandlers.ofString());
    }

    /** Answers a page, and each page that follows, and returns the last one shown. */
    private static HttpResponse<String> answer(HttpResponse<String> first, String... answers) throws Exception {
        HttpResponse<String> page = first;
        for (String answer : answers) {
            page = post(page.uri(), "answer=" + URLEncoder.encode(answer, UTF_8));
        }
        return page;
    }

    @Test
    void asksUntilTheFormIsComplete() throws Exception {
        var again = answer(open(home), "Zoë", "many");
        assertThat(again.body()).contains("not many.", "<form");
        assertThat(answer(again, "2", "soup", "寿司").body())
                .contains("A table for 2 in the name of Zoë: soup, 寿司.")
                .doesNotContain("<form");
    }

    @Test
    void backButtonAndSecondTabEachGetTheirOwnBranch() throws Exception {
        var howMany = answer(open(home), "Ada");
        var firstDish = answer(howMany, "2");
        var oneTab = answer(firstDish, "soup");
        var otherTab = answer(firstDish, "salad");
        assertThat(answer(oneTab, "pie").body()).contains("Ada: soup, pie.");
        assertThat(answer(otherTab, "rice").body()).contains("Ada: salad, rice.");

        var back = open(howMany.uri());
        assertThat(back.body()).contains("How many are coming, Ada?");
        assertThat(answer(back, "1", "tea").body()).contains("A table for 1 in the name of Ada: tea.");
    }

    @Test
    void answersStayText() throws Exception {
        assertThat(answer(open(home), "<script>&amp;").body())
                .contains("&lt;script&gt;&amp;amp;")
                .doesNotContain("<script");
    }

    @Test
    void listensOnLoopbackAndGivesEachPageALongIdOfItsOwn() throws Exception {
        assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
        assertThat(open(home).uri().getPath())
                .matches("/page/[0-9a-f]{32}")
                .isNotEqualTo(open(home).uri().getPath());
        assertThat(open(home.resolve("/page/" + "0".repeat(32))).statusCode()).isEqualTo(410);
    }

    @Test
    void pagesExpireWithAge() throws Exception {
        var old = open(home);
        nanos.addAndGet(WebForm.MAX_AGE.toNanos());
        var young = answer(old, "Ada");
        nanos.incrementAndGet();
        assertThat(answer(old, "Ada").statusCode()).isEqualTo(410);
        assertThat(answer(young, "1").body()).contains("guest 1");
    }

    @Test
    void oldestPageGivesWayWhenThereAreTooMany() throws Exception {
        URI oldest = open(home).uri();
        for (int i = 1; i < MAX_PAGES; i++) {
            open(home);
        }
        assertThat(open(oldest).statusCode()).isEqualTo(200);
        open(home);
        assertThat(open(oldest).statusCode()).isEqualTo(410);
    }

    @Test
    void badSubmissionsAreRefusedAndThePageStillWorks() throws Exception {
        var page = open(home);
        assertThat(post(page.uri(), "other=1").statusCode()).isEqualTo(400);
        assertThat(post(page.uri(), "answer=%").statusCode()).isEqualTo(400);
        assertThat(post(page.uri(), "answer=" + "a".repeat(2_000)).statusCode()).isEqualTo(413);
        var last = answer(page, "Ada", "1", "tea");
        assertThat(last.body()).contains("Ada: tea.");
        assertThat(answer(last, "more").statusCode()).isEqualTo(405);
    }
}
