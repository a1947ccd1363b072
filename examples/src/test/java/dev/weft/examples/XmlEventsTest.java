package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlEventsTest {
    @TempDir
    Path folder;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private int run(Path file) {
        PrintStream both = new PrintStream(printed, true, StandardCharsets.UTF_8);
        return XmlEvents.run(new String[] {file.toString()}, both, both);
    }

    private List<String> lines() {
        return printed.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @Test
    void printsAnOutlineAndLoadsNothingFromOutside() throws IOException {
        Path other = Files.writeString(folder.resolve("other"), "outside");
        Path file = Files.writeString(
                folder.resolve("a file.xml"),
                "<!DOCTYPE a SYSTEM 'absent.dtd' [<!ENTITY e SYSTEM '" + other.toUri()
                        + "'>]>\r\n<a><b>東京 &amp; Осло&e;</b><c/></a>");
        assertThat(run(file)).isZero();
        assertThat(lines()).containsExactly("a", "  b", "    \"東京 & Осло\"", "  c");
    }

    @Test
    void reportsAMalformedOrMissingFile() throws IOException {
        assertThat(run(Files.writeString(folder.resolve("bad.xml"), "<a>\n</b>")))
                .isOne();
        assertThat(run(folder.resolve("absent.xml"))).isOne();
        assertThat(String.join("\n", lines())).contains("bad.xml:2:", "absent.xml");
    }

    @Test
    void stoppingEarlyLeavesTheRestUnreadAndClosesTheStream() {
        AtomicInteger unreadAtClose = new AtomicInteger();
        byte[] document = ("<a>" + "<b/>".repeat(250_000) + "</a>").getBytes(StandardCharsets.UTF_8);
        try (var events = XmlEvents.of(() -> new ByteArrayInputStream(document) {
            @Override
            public void close() {
                unreadAtClose.set(available());
            }
        })) {
            assertThat(events.stream().limit(3))
                    .containsExactly(new XmlEvents.Start("a"), new XmlEvents.Start("b"), new XmlEvents.End("b"));
        }
        assertThat(unreadAtClose).hasValueGreaterThan(900_000);
    }
}
