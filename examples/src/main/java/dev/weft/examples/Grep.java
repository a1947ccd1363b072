package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.Generator;
import dev.weft.Suspends;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A recursive grep made of three generators: files, their lines, and the lines that match.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Grep.java PATTERN DIR [MAX_MATCHES]</pre>
 *
 * <p>A file is opened only when its lines are wanted, and stopping early closes it. Text is UTF-8. Binary files and
 * links below {@code DIR} are skipped. The exit status is grep's: 0 for a match, 1 for none, 2 after any error.
 */
public final class Grep {
    /** A file is binary if a NUL comes within this many characters. */
    private static final int BINARY_PROBE = 8192;

    record Line(Path file, long number, String text) {}

    private final BiConsumer<Path, IOException> onUnreadable;

    Grep(BiConsumer<Path, IOException> onUnreadable) {
        this.onUnreadable = onUnreadable;
    }

    Generator<Line> matches(Pattern pattern, Path root) {
        return Generator.of(out -> {
            try (Generator<Path> files = files(root)) {
                for (Path file : files) {
                    try (Generator<Line> lines = lines(file)) {
                        for (Line line : lines) {
                            if (pattern.matcher(line.text()).find()) {
                                out.yield(line);
                            }
                        }
                    }
                }
            }
        });
    }

    private Generator<Path> files(Path root) {
        return Generator.of(out -> walk(root, out));
    }

    /** Ordinary recursion: the yield reaches the consumer from any depth. */
    @Suspends
    private void walk(Path path, Generator.Out<Path> out, LinkOption... links) {
        try {
            var kind = Files.readAttributes(path, BasicFileAttributes.class, links);
            if (kind.isRegularFile()) {
                out.yield(path);
            } else if (kind.isDirectory()) {
                for (Path child : children(path)) {
                    walk(child, out, NOFOLLOW_LINKS);
                }
            }
        } catch (IOException e) {
            onUnreadable.accept(path, e);
        }
    }

    private Generator<Line> lines(Path file) {
        return Generator.of(out -> {
            try (var reader = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
                if (isBinary(reader)) {
                    return;
                }
                long number = 0;
                for (String text; (text = reader.readLine()) != null; ) {
                    boolean byteOrderMark = ++number == 1 && text.startsWith("\uFEFF");
                    out.yield(new Line(file, number, byteOrderMark ? text.substring(1) : text));
                }
            } catch (IOException e) {
                onUnreadable.accept(file, e);
            }
        });
    }

    private static List<Path> children(Path folder) throws IOException {
        try (var children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static boolean isBinary(BufferedReader reader) throws IOException {
        var start = new char[BINARY_PROBE];
        reader.mark(start.length + 1);
        int length = Math.max(0, reader.read(start));
        reader.reset();
        return new String(start, 0, length).indexOf(0) >= 0;
    }

    public static void main(String[] args) {
        System.exit(run(args, new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8), System.err));
    }

    static int run(String[] args, PrintStream out, PrintStream err) {
        if (args.length < 2 || args.length > 3 || (args.length == 3 && !args[2].matches("[1-9]\\d{0,17}"))) {
            err.println("usage: Grep PATTERN DIR [MAX_MATCHES], where MAX_MATCHES is 1 or more");
            return 2;
        }
        Pattern pattern;
        try {
            pattern = Pattern.compile(args[0], Pattern.UNICODE_CHARACTER_CLASS);
        } catch (PatternSyntaxException e) {
            err.println("grep: bad pattern: " + e.getMessage());
            return 2;
        }
        long limit = args.length == 3 ? Long.parseLong(args[2]) : Long.MAX_VALUE;
        var unreadable = new ArrayList<Path>();
        var grep = new Grep((path, failure) -> {
            unreadable.add(path);
            err.println("grep: " + path + ": " + reason(failure));
        });
        long found = 0;
        try (Generator<Line> matches = grep.matches(pattern, Path.of(args[1]))) {
            for (Line line : matches) {
                out.println(line.file() + ":" + line.number() + ":" + line.text());
                if (++found == limit || out.checkError()) { // an error: the reader, such as head, has left
                    break;
                }
            }
        }
        return !unreadable.isEmpty() ? 2 : found > 0 ? 0 : 1;
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        return failure instanceof AccessDeniedException ? "permission denied" : failure.toString();
    }
}
