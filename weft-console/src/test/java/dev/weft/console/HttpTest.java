package dev.weft.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.console.Visitor.Answer;
import dev.weft.durable.Limits;
import dev.weft.durable.RunInfo.Status;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the console answers, and to whom. It needs no browser. */
@Blocking
class HttpTest {
    private Shop shop;
    private RunConsole console;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
        shop.engine.start("parcel", "later", "secret tea", Duration.ofDays(3));
        console = RunConsole.builder(shop.engine)
                .title("Secret shop")
                .allowHost("Ops.Example")
                .start();
    }

    @AfterEach
    void stop() {
        console.close();
        shop.close();
    }

    @Test
    void withoutTheTokenNothingIsShownOrDone() throws IOException {
        assertThat(console.address().getAddress().isLoopbackAddress()).isTrue();
        Visitor stranger = new Visitor(console.uri());
        for (String cookie :
                List.of("other=1", "weft-console-" + console.address().getPort() + "=")) {
            stranger.with("Cookie", cookie);
            for (String page : List.of("/", "/run?id=later", "/workflows", "/?token=", "/?token=wrong")) {
                Answer answer = stranger.get(page);
                assertThat(answer.status()).isEqualTo(403);
                assertThat(answer.body()).contains("Sign in").doesNotContainIgnoringCase("secret");
                assertThat(answer.head()).doesNotContainIgnoringCase("Set-Cookie");
            }
            assertThat(stranger.post("/terminate?id=later", "").status()).isEqualTo(403);
        }
        assertThat(shop.status("later")).isEqualTo(Status.WAITING);
    }

    @Test
    void theTokenIsSwappedForACookie() throws IOException {
        Answer answer = new Visitor(console.uri()).get("/?" + console.uri().getQuery());
        assertThat(answer.status()).isEqualTo(303);
        assertThat(answer.head()).contains("HttpOnly", "SameSite=Lax", "Location: ./");
        Answer page = operator().get("/");
        assertThat(page.body())
                .contains("Secret shop")
                .doesNotContain(console.uri().getQuery().substring(6));
        assertThat(page.head()).contains("default-src 'none'", "frame-ancestors 'none'", "no-store", "nosniff");
        try (RunConsole other = RunConsole.builder(shop.engine).start()) {
            assertThat(other.uri().getQuery()).isNotEqualTo(console.uri().getQuery());
        }
    }

    @Test
    void onlyKnownHostsAreAnswered() throws IOException {
        for (String host : List.of("localhost:9", "[::1]:9", "ops.example", "OPS.example:443")) {
            Visitor visitor = new Visitor(console.uri()).with("Host", host).with("Origin", "https://" + host);
            assertThat(visitor.signIn().get("/").status()).as(host).isEqualTo(200);
        }
        String port = ":" + console.address().getPort();
        for (String host :
                List.of("other.example" + port, "localhost.example" + port, "[::2]" + port, "a@localhost", "")) {
            Answer answer = operator().with("Host", host).with("Origin", null).get("/");
            assertThat(answer.status()).as(host).isIn(400, 403);
            assertThat(answer.body()).doesNotContain("later", "Secret");
        }
    }

    @Test
    void onlyItsOwnPagesMayAct() throws IOException {
        for (String origin : new String[] {null, "null", "http://other.example", "http://127.0.0.1:9"}) {
            assertThat(operator()
                            .with("Origin", origin)
                            .post("/terminate?id=later", "")
                            .status())
                    .as(origin)
                    .isEqualTo(403);
        }
        assertThat(operator().get("/terminate?id=later").status()).isEqualTo(404);
        assertThat(shop.status("later")).isEqualTo(Status.WAITING);
        assertThat(operator().post("/terminate?id=later", "").status()).isEqualTo(200);
        assertThat(shop.status("later")).isEqualTo(Status.TERMINATED);
    }

    @Test
    void aReadOnlyConsoleChangesNothing() throws IOException {
        try (RunConsole reading = RunConsole.builder(shop.engine).readOnly().start()) {
            Visitor visitor = new Visitor(reading.uri()).signIn();
            assertThat(visitor.get("/run?id=later").body())
                    .contains("secret tea")
                    .doesNotContain("method=\"post\"");
            assertThat(visitor.post("/terminate?id=later", "").status()).isEqualTo(403);
        }
        assertThat(shop.status("later")).isEqualTo(Status.WAITING);
    }

    @Test
    void badInputIsExplained() throws IOException {
        Visitor operator = operator();
        assertAnswer(operator.get("/run?id=other"), 404, "no run with the id other");
        assertAnswer(operator.get("/run"), 400, "id must have");
        assertAnswer(operator.get("/?status=odd"), 400, "no status");
        assertAnswer(operator.get("/?age=soon"), 400, "is no duration");
        assertAnswer(operator.get("/?after=x"), 400, "cursor");
        assertAnswer(operator.get("/../pages/run.html"), 404, "no such page");
        assertAnswer(operator.send("PUT", "/", ""), 405, "only GET");
        assertAnswer(operator.post("/retry?id=later", ""), 409, "has not failed");
        assertAnswer(operator.post("/signal?id=later", "name=a&type=json"), 400, "must not be null");
        assertAnswer(operator.post("/start", "id=a&workflow=b&type=java.io.File&value=1"), 400, "does not offer");
        assertAnswer(operator.post("/start", "id=%zz"), 400, "escape");
        assertAnswer(operator.post("/start", "x".repeat((4 << 20) + 1)), 413, "4 MiB");
        shop.engine.close();
        assertAnswer(operator.get("/"), 503, "closed");
    }

    @Test
    void eachRunSaysWhyItIsNotMoving() throws Exception {
        assertAnswer(operator().get("/run?id=later"), 200, "Its start is delayed until");
        shop.engine.limit("parcel", Limits.NONE.withConcurrency(0));
        shop.engine.start("parcel", "held", "tea");
        shop.sql("UPDATE weft_run SET due = 0 WHERE id = 'held'");
        assertAnswer(operator().get("/run?id=held"), 200, "due for over a minute", "Its workflow is paused");
        shop.sql("UPDATE weft_run SET state = x'0102' WHERE id = 'later'");
        assertAnswer(operator().get("/run?id=later"), 200, "could not load it", "Cannot load", "Terminate");
    }

    @Test
    void workflowsHaveTheirLimitsAndSchedules() throws IOException {
        shop.engine.limit("order", Limits.NONE.withConcurrency(4).withRate(10, Duration.ofHours(3)));
        shop.engine.schedule("yearly", "0 0 1 1 *", ZoneId.of("Europe/Oslo"), "parcel", "tea");
        assertAnswer(operator().get("/workflows"), 200, "4 at once and 10 starts in 3 h", "yearly", "Europe/Oslo");
    }

    @Test
    void longListsAreCutAndCanBeShownWhole() throws IOException {
        for (int i = 0; i <= 100; i++) {
            shop.engine.signal("later", "note", "note " + i);
        }
        assertThat(operator().get("/run?id=later").body())
                .contains("note 99", "Show them whole")
                .doesNotContain("note 100");
        assertAnswer(operator().get("/run?id=later&whole=yes"), 200, "note 100");
    }

    @Test
    void closingFreesThePortAndLeavesTheEngine() throws IOException {
        RunConsole.Builder again = RunConsole.builder(shop.engine)
                .port(console.address().getPort())
                .token("a-token-of-my-own");
        assertThatThrownBy(again::start).isInstanceOf(BindException.class);
        console.close();
        console = again.start();
        assertThat(console.uri()).hasQuery("token=a-token-of-my-own");
        assertAnswer(operator().get("/"), 200, "later");
    }

    @Test
    void weakSettingsAreRefused() {
        RunConsole.Builder builder = RunConsole.builder(shop.engine);
        assertThatIllegalArgumentException().isThrownBy(() -> builder.token("short"));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.token("long enough; Path=/x"));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.allowHost("*"));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.port(-1));
    }

    @Test
    void noTemplateTurnsEscapingOff() throws IOException {
        try (Stream<Path> templates = Files.list(Path.of("src/main/resources/dev/weft/console/pages"))) {
            assertThat(templates)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("{{{", "{{&", "={{"));
        }
    }

    private Visitor operator() throws IOException {
        return new Visitor(console.uri()).signIn();
    }

    private static void assertAnswer(Answer answer, int status, String... texts) {
        assertThat(answer.body()).contains(texts);
        assertThat(answer.status()).isEqualTo(status);
    }
}
