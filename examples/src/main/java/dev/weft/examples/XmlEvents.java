package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Generator;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Turns SAX, which pushes events into callbacks, into an iterator, and prints a document's outline with it.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/XmlEvents.java pom.xml</pre>
 *
 * <p>The yields come from under the parser's own frames, so the generator is stackful. The parser reads only as far as the
 * events that are asked for. It loads nothing from outside the document.
 */
public final class XmlEvents {
    sealed interface Event {}

    record Start(String name) implements Event {}

    record Text(String text) implements Event {}

    record End(String name) implements Event {}

    private XmlEvents() {}

    static Generator<Event> of(Callable<InputStream> document) {
        return Generator.stackful(out -> {
            SAXParserFactory parsers = SAXParserFactory.newInstance();
            parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            parsers.setFeature("http://xml.org/sax/features/external-general-entities", false);
            parsers.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            try (InputStream in = document.call()) {
                parsers.newSAXParser().parse(in, new Relay(out));
            }
        });
    }

    private static final class Relay extends DefaultHandler {
        private final Consumer<Event> out;

        /** SAX may deliver one run of text in pieces. */
        private final StringBuilder text = new StringBuilder();

        Relay(Consumer<Event> out) {
            this.out = out;
        }

        @Override
        public void startElement(String uri, String localName, String name, Attributes attributes) {
            flushText();
            out.accept(new Start(name));
        }

        @Override
        public void endElement(String uri, String localName, String name) {
            flushText();
            out.accept(new End(name));
        }

        @Override
        public void characters(char[] characters, int start, int length) {
            text.append(characters, start, length);
        }

        private void flushText() {
            String stripped = text.toString().strip();
            text.setLength(0);
            if (!stripped.isEmpty()) {
                out.accept(new Text(stripped));
            }
        }
    }

    public static void main(String[] args) {
        System.exit(run(args, new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8), System.err));
    }

    static int run(String[] args, PrintStream out, PrintStream err) {
        if (args.length != 1) {
            err.println("usage: XmlEvents FILE");
            return 2;
        }
        int depth = 0;
        try (Generator<Event> events = of(() -> new FileInputStream(args[0]))) {
            for (Event event : events) {
                if (event instanceof Start start) {
                    out.println("  ".repeat(depth++) + start.name());
                } else if (event instanceof Text text) {
                    out.println("  ".repeat(depth) + '"' + text.text() + '"');
                } else {
                    depth--;
                }
            }
            return 0;
        } catch (CompletionException e) {
            err.println(
                    e.getCause() instanceof SAXParseException malformed
                            ? args[0] + ":" + malformed.getLineNumber() + ": " + malformed.getMessage()
                            : e.getMessage());
            return 1;
        }
    }
}
