package dev.weft.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** The {@code chromium} and {@code chromedriver} on the path, without a window. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    final ChromeDriver driver;

    /** Skips the tests if either program is missing, unless {@code WEFT_TEST_BROWSER} is {@code required}. */
    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1280,1090",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium does not start as root with its sandbox.
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find("chromedriver"))
                        .build(),
                options);
    }

    private static File find(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
        assumeTrue(found.isPresent() || "required".equals(System.getenv("WEFT_TEST_BROWSER")), program + " is missing");
        return found.orElseThrow(() -> new AssertionError(program + " is not on the path"));
    }

    /** The text of each element that matches. It is read in one script, so that no live update comes between. */
    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)", selector);
    }

    String text(String selector) {
        return String.join("\n", texts(selector));
    }

    void awaitText(String selector, String text) {
        await(
                selector + " has " + text,
                () -> "complete".equals(driver.executeScript("return document.readyState"))
                        && text(selector).contains(text));
    }

    /** Clicks as a user does, and again if a live update has replaced the element meanwhile. */
    void click(String selector) {
        await("a click on " + selector, () -> {
            driver.findElement(By.cssSelector(selector)).click();
            return true;
        });
    }

    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void controlEnter() {
        new Actions(driver)
                .keyDown(Keys.CONTROL)
                .sendKeys(Keys.ENTER)
                .keyUp(Keys.CONTROL)
                .perform();
    }

    /** The errors of scripts and of the content security policy since the last call. Refused requests are left out. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("(?s)http://127\\.0\\.0\\.1:.*Failed to load resource.*"))
                .toList();
    }

    void screenshot(Path file) throws IOException {
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    private void await(String what, BooleanSupplier condition) {
        for (long end = System.nanoTime() + PATIENCE.toNanos(); ; ) {
            String problem = "";
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (WebDriverException pageChanged) {
                problem = pageChanged.getRawMessage();
            }
            if (System.nanoTime() - end > 0) {
                throw new AssertionError("Gave up waiting for " + what + ". " + problem + "\n" + text("body"));
            }
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
