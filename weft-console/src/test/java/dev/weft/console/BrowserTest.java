package dev.weft.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console as an operator uses it. The pictures that it takes go in {@code target}; the manual has one of them. */
@Blocking
class BrowserTest {
    private static Browser browser;

    private Shop shop;
    private RunConsole console;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        shop = new Shop(folder);
        console = RunConsole.builder(shop.engine)
                .title("shop.db")
                .types(Shop.Order.class)
                .start();
    }

    @AfterEach
    void stop() {
        console.close();
        shop.close();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aRunIsFoundReadAndSignalledByKeyboardAlone() throws IOException {
        shop.ship("order-1042", "Ada", "green tea", "teapot");
        shop.engine.signal("order-1042", "delivered", 7);
        shop.engine.start("parcel", "parcel-77", "no coffee");
        shop.await("parcel-77", Status.FAILED);
        browser.driver.get(console.uri().resolve("/").toString());
        browser.type(console.uri().getQuery().substring("token=".length()), Keys.ENTER);
        browser.awaitText("#list", "There is no coffee in stock");
        assertThat(browser.texts(".tile:not(.none)")).containsExactly("4\nAll", "1\nWaiting", "2\nDone", "1\nFailed");
        browser.screenshot(Path.of("target/console-runs.png"));

        browser.type("/", "ORDER-1042", Keys.ENTER);
        browser.awaitText(".filters", "Clear");
        assertThat(browser.texts("[data-row]")).containsExactly("order-1042");
        browser.type("j", Keys.ENTER);
        browser.awaitText("#signals", "Set aside");
        browser.awaitText("#why", "It is waiting for");
        assertThat(browser.text("#stack"))
                .containsSubsequence("delivery at delivered", "parcels int", "2", "order at", "customer=\"Ada\"");
        assertThat(browser.text("#timeline")).containsSubsequence("Joined", "Spawned", "provider timed out", "Created");
        assertThat(browser.texts("#children .badge")).containsExactly("Done", "Done");
        assertThat(browser.text("#data")).contains("teapot", "Published: stage");
        browser.screenshot(Path.of("target/console.png"));

        browser.type("j", Keys.ENTER);
        browser.awaitText(".facts", "Child of order-1042");
        browser.type("p");
        browser.awaitText(".facts", "Workflow order");
        browser.type("s", "Grace");
        browser.controlEnter();
        browser.awaitText("#signal .error", "needs double quotes");
        browser.screenshot(Path.of("target/console-dialog.png"));
        browser.type(Keys.TAB, "t");
        browser.controlEnter();
        browser.awaitText("#notice", "was sent \"delivered\"");
        browser.awaitText("#data", "2 signed by Grace");
        browser.type("w");
        browser.awaitText("#workflows", "parcel");
        browser.screenshot(Path.of("target/console-workflows.png"));
    }

    @Test
    void whatDestroysIsConfirmedFirst() {
        open();
        browser.type("n", "order", Keys.TAB, "a", Keys.TAB, "{\"customer\": \"Ada\", \"items\": []}", Keys.TAB, "dev");
        browser.type(Keys.TAB, "2h", Keys.ENTER);
        browser.awaitText("#data", "Order(customer=\"Ada\"");

        for (String action : List.of("cancel", "terminate")) {
            browser.click("[data-opens=" + action + "]");
            assertThat(browser.text("dialog[open]")).contains("cannot be undone");
            browser.type(Keys.ENTER);
            assertThat(browser.texts("dialog[open]")).isEmpty();
        }
        assertThat(shop.engine.history("a")).map(RunEvent::kind).containsExactly(RunEvent.Kind.CREATED);

        browser.click("[data-opens=terminate]");
        browser.click("#terminate input");
        browser.type("fraud", Keys.ENTER);
        browser.awaitText("#error", "fraud");
        assertThat(browser.texts(".actions button")).containsExactly("Restart…");
        browser.click("[data-opens=restart]");
        browser.click("#restart .danger");
        browser.awaitText("#timeline", "Restarted");
        browser.click("[data-opens=cancel]");
        browser.click("#cancel .danger");
        browser.awaitText("#notice", "asked to stop");
        shop.await("a", Status.CANCELLED);
    }

    @Test
    void storedTextStaysText() {
        String markup = "\"'><img src=x onerror=alert(1)>{{id}}";
        String id = "../" + markup + "&id=é #\n+%";
        shop.engine.start(markup, "other", null);
        shop.engine.start("parcel", id, "no " + markup);
        shop.await(id, Status.FAILED);
        shop.engine.signal(id, markup, markup);
        open();
        assertThat(browser.texts("[data-row]")).contains(id);
        assertThat(browser.text("#list")).contains("There is no " + markup);
        assertThat(browser.texts("main img, dialog img")).isEmpty();

        browser.type("/", markup, Keys.ENTER);
        browser.awaitText(".filters", "Clear");
        assertThat(browser.texts("main img")).isEmpty();
        browser.click("[data-row]");
        browser.awaitText("h1 .id", id);
        for (String part : List.of("#error", "#data", "#signals", "#timeline")) {
            assertThat(browser.text(part)).contains(markup);
        }
        browser.click("#retry");
        browser.awaitText("#notice", markup);
        assertThat(browser.texts("main img, dialog img")).isEmpty();
        assertThat(shop.engine.history(id)).map(RunEvent::kind).contains(RunEvent.Kind.RETRIED);
    }

    @Test
    void theListIsPagedFilteredAndLive() {
        for (int i = 10; i < 70; i++) {
            shop.engine.start("mail", "m" + i, null, Duration.ofDays(1));
        }
        open();
        assertThat(browser.texts("[data-row]")).hasSize(50).startsWith("m69");
        browser.type("]");
        browser.awaitText(".pager", "Newest");
        assertThat(browser.texts("[data-row]")).hasSize(10).endsWith("m10");
        browser.click(".tile.terminated");
        browser.awaitText("#list", "No run matches");
        browser.click(".tile.waiting");
        browser.awaitText("#list", "m69");

        browser.type("jjjk");
        shop.engine.start("mail", "m70", null, Duration.ofDays(1));
        browser.awaitText("#list", "m70");
        assertThat(browser.text(":focus")).isEqualTo("m68");
        console.close();
        browser.awaitText("#offline", "out of date");
    }

    private void open() {
        browser.driver.get(console.uri().toString());
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("token");
    }
}
