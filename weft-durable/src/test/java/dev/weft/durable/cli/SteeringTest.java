package dev.weft.durable.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.RunInfo;
import dev.weft.durable.Snapshots;
import dev.weft.durable.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Blocking
class SteeringTest {
    private static final String ORDER = Order.class.getName();
    private static final String TEA = "{\"items\": [\"thé\"], \"cents\": 250, \"due\": \"2030-01-01T00:00:00Z\"}";

    record Order(List<String> items, long cents, Instant due) {}

    @TempDir
    Path folder;

    private String target;

    @Durable("steered order")
    @Suspends
    static String order(Run run, Order order) {
        run.publish("stage", "unpaid");
        long paid = run.awaitSignal("paid", Long.class);
        if (paid < order.cents()) {
            throw new IllegalStateException("too little");
        }
        return order.items() + " for " + paid;
    }

    @BeforeEach
    void createTables() {
        target = folder.resolve("runs.db").toString();
        Engine.sqlite(Path.of(target)).close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunIsStartedInspectedAndSignalled(boolean sqlite) throws Exception {
        Snapshots snapshots = Snapshots.builder().allow(Order.class).build();
        try (TestDatabase database = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres();
                Engine engine = sqlite
                        ? Engine.sqlite(database.file(), snapshots)
                        : Engine.postgres(database.pool(), snapshots)) {
            target = sqlite ? target : database.url;
            assertThat(weft(0, "start", "order", "a", TEA, "--type", ORDER)).contains("Run a was started.");
            assertThat(weft(3, "start", "order", "a")).contains("exists already");
            weft(0, "signal", "a", "tip", "Ada", "--type", "text", "--key", "k");
            weft(0, "signal", "a", "tip", "Bob", "--type", "text", "--key", "k");
            engine.register("order", SteeringTest::order);
            while (engine.find("a").orElseThrow().status() != RunInfo.Status.WAITING) {
                Weft.sleep(Duration.ofMillis(5));
            }

            JsonNode run = json(0, "show", "a");
            assertThat(run.get("status").asText()).isEqualTo("WAITING");
            assertThat(Instant.parse(run.get("created").asText())).isAfter(Instant.EPOCH);
            assertThat(run.get("input").asText()).contains("\"thé\"", "cents=250", "2030-01-01");
            assertThat(run.get("result").isNull()).isTrue();
            assertThat(run.at("/stack/0/label").asText()).isEqualTo("paid");
            assertThat(run.at("/stack/0/variables").findValuesAsText("type")).containsExactly("Order");
            assertThat(run.at("/published/stage").asText()).isEqualTo("\"unpaid\"");
            assertThat(run.get("signals").findValuesAsText("payload")).containsExactly("\"Ada\"");
            assertThat(weft(0, "show", "a")).contains("Published: stage = \"unpaid\"", "Not taken: \"tip\"");

            weft(0, "signal", "a", "paid", "300", "--type", "long");
            assertThat(engine.<String>result("a")).isEqualTo("[thé] for 300");
            assertThat(json(0, "show", "a").get("result").asText()).isEqualTo("\"[thé] for 300\"");
            assertThat(json(0, "history", "a").findValuesAsText("kind"))
                    .containsSubsequence("CREATED", "SIGNAL", "DONE");
            assertThat(weft(0, "history", "a")).startsWith("TIME\tEVENT").contains("\tSIGNAL\tsteered order: paid\t");
            assertThat(json(3, "signal", "a", "paid", "1").get("accepted").asBoolean(true))
                    .isFalse();
        }
    }

    @Test
    void runsAreRetriedCancelledTerminatedAndRestarted() throws Exception {
        weft(0, "start", "order", "a", TEA, "--type", ORDER);
        weft(0, "start", "order", "b", TEA, "--type", ORDER);
        weft(0, "signal", "a", "paid", "1", "--type", "long");
        assertThat(weft(3, "retry", "a")).contains("has not failed");
        assertThat(weft(3, "restart", "a")).contains("has not ended");
        weft(0, "cancel", "b");
        try (Engine engine = Engine.sqlite(
                Path.of(target), Snapshots.builder().allow(Order.class).build())) {
            engine.register("order", SteeringTest::order);
            assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("too little");
            assertThatThrownBy(() -> engine.result("b")).hasMessageContaining("cancelled");
        }
        weft(3, "cancel", "b");
        weft(0, "retry", "a");
        assertThat(json(0, "show", "a").get("status").asText()).isEqualTo("READY");
        weft(0, "terminate", "a", "--reason", "fraud");
        assertThat(weft(0, "show", "a")).contains("TERMINATED", "fraud");
        weft(0, "restart", "a");
        assertThat(ids("--status", "ready")).containsExactly("a");
        for (String command : List.of("cancel", "terminate", "retry", "restart", "history")) {
            assertThat(weft(1, command, "other")).contains("no run with the id other");
        }
    }

    @Test
    void listsAreFiltered() throws Exception {
        assertThat(ids()).isEmpty();
        weft(0, "start", "mail", "a\u009b\n");
        weft(0, "start", "order", "b", "--delay", "2h");
        weft(0, "start", "order", "c");
        assertThat(ids()).containsExactly("a\u009b\n", "b", "c");
        assertThat(weft(0, "list", "--json")).doesNotContain("\u009b");
        assertThat(ids("--workflow", "order")).containsExactly("c", "b");
        assertThat(ids("--workflow", "order", "--status", "waiting")).containsExactly("b");
        assertThat(ids("--search", "B")).containsExactly("b");
        assertThat(ids("--newer-than", "1h", "--limit", "1")).containsExactly("c");
        assertThat(ids("--older-than", "1d")).isEmpty();
        assertThat(ids("--parent", "c")).isEmpty();
        assertThat(weft(2, "list", "--older-than", "soon")).contains("\"soon\" is no duration");
        assertThat(weft(1, "list", "--limit", "0")).contains("at least 1");
    }

    @Test
    void longListsSpanPages() throws Exception {
        try (Engine engine = Engine.sqlite(Path.of(target));
                var connection = DriverManager.getConnection("jdbc:sqlite:" + target)) {
            connection.setAutoCommit(false);
            IntStream.range(0, 1_100).forEach(n -> engine.start(connection, "mail", "m" + n, null));
            connection.commit();
        }
        assertThat(ids()).hasSize(1_100).doesNotHaveDuplicates();
        assertThat(ids("--limit", "1050")).hasSize(1_050).doesNotHaveDuplicates();
    }

    @Test
    void aValueMayComeFromStandardInput() throws Exception {
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream(("[" + TEA + "]").getBytes(StandardCharsets.UTF_8)));
        try {
            weft(0, "start", "orders", "a", "-", "--type", "java.util.List<" + ORDER + ">");
        } finally {
            System.setIn(before);
        }
        assertThat(json(0, "show", "a").get("input").asText()).startsWith("ArrayList(Order(items=ArrayList(\"thé\")");
    }

    @Test
    void builtInTypesGiveTheJdksValues() {
        ClassLoader loader = getClass().getClassLoader();
        assertThat(ValueType.JSON.parse("{\"a\": [1, 5000000000, 0.5, true, \"x\"]}"))
                .isEqualTo(Map.of("a", List.of(1, 5_000_000_000L, 0.5, true, "x")));
        assertThat(ValueType.named("text", loader).parse(" \"1\" ")).isEqualTo(" \"1\" ");
        assertThat(ValueType.named("decimal", loader).parse("0.10")).isEqualTo(new BigDecimal("0.10"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json  | Ada                                             | needs double quotes
            json  | 1 2                                             | Trailing token
            json  | {"a": 1, "a": 2}                                | Duplicate field
            long  | 1.5                                             | 1.5
            Nope  | 1                                               | Cannot find the type Nope
            order | {"items": [], "cents": 1}                       | due
            order | {"items": [], "cents": null, "due": null}       | at .cents
            order | {"items": [], "cents": 1, "due": "soon"}        | at .due
            order | {"items": [], "cents": 1, "due": null, "x": 1}  | Unrecognized field "x"
            """)
    void aValueThatDoesNotFitStartsNothing(String type, String value, String message) throws Exception {
        assertThat(weft(1, "start", "order", "a", value, "--type", type.replace("order", ORDER)))
                .contains(message)
                .doesNotContain("DeserializationFeature");
        assertThat(ids()).isEmpty();
    }

    @Test
    void tablesOfAnEarlierReleaseAreReadAndNotChanged() throws Exception {
        Path old = Files.createDirectory(folder.resolve("old"));
        target = Files.copy(Path.of("src/test/resources/version1/statuses.db"), old.resolve("runs.db"))
                .toString();
        assertThat(ids("--limit", "100")).contains("waiting");
        assertThat(json(0, "show", "waiting").get("stack")).isNotEmpty();
        weft(0, "history", "waiting");
        assertThat(weft(1, "cancel", "waiting")).contains("earlier release");
        assertThat(TestDatabase.sqlite(old).sql("SELECT version FROM weft_schema"))
                .containsExactly("1");
    }

    private List<String> ids(String... options) throws IOException {
        return json(0, "list", options).findValuesAsText("id");
    }

    private JsonNode json(int status, String command, String... args) throws IOException {
        List<String> all = new ArrayList<>(List.of(args));
        all.add("--json");
        return new ObjectMapper().readTree(weft(status, command, all.toArray(String[]::new)));
    }

    private String weft(int status, String command, String... args) {
        List<String> all = new ArrayList<>(List.of(command, target));
        all.addAll(List.of(args));
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true);
        assertThat(Main.execute(writer, writer, all.toArray(String[]::new)))
                .as(text::toString)
                .isEqualTo(status);
        return text.toString();
    }
}
