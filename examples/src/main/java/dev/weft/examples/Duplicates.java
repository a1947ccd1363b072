package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.Channel;
import dev.weft.Generator;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds files with the same contents: a generator walks the folders, and a channel feeds the workers that hash.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Duplicates.java DIR...</pre>
 *
 * <p>Only files that share their size with another are read. Hard links to one file count once, since removing one frees
 * nothing. Empty files, and symbolic links below a {@code DIR}, are skipped. The exit status is 2 after any error.
 */
public final class Duplicates {
    private static final int WORKERS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private record Entry(Path path, long size) {}

    private record Content(long size, String sha256) {}

    private record Group(long size, List<Path> paths) {
        long wasted() {
            return size * (paths.size() - 1);
        }
    }

    private final Set<Object> visited = new HashSet<>();
    private final Map<Content, Queue<Path>> byContent = new ConcurrentHashMap<>();
    private final Queue<String> errors = new ConcurrentLinkedQueue<>();

    private Duplicates() {}

    private List<Group> find(List<Path> roots) {
        Channel<Entry> suspects = Channel.buffered(64);
        Weft.run(scope -> {
            for (int i = 0; i < WORKERS; i++) {
                scope.launch(() -> suspects.forEach(file -> Weft.blocking(() -> hash(file))));
            }
            Weft.blocking(() -> {
                Map<Long, Entry> firstOfSize = new HashMap<>();
                Set<Long> sharedSizes = new HashSet<>();
                try (Generator<Entry> files = files(roots)) {
                    for (Entry file : files) {
                        Entry first = firstOfSize.putIfAbsent(file.size(), file);
                        if (first != null) {
                            if (sharedSizes.add(file.size())) {
                                suspects.send(first);
                            }
                            suspects.send(file);
                        }
                    }
                }
            });
            suspects.close();
        });
        return byContent.entrySet().stream()
                .filter(same -> same.getValue().size() > 1)
                .map(same -> new Group(
                        same.getKey().size(), same.getValue().stream().sorted().toList()))
                .sorted(Comparator.comparingLong(Group::wasted)
                        .reversed()
                        .thenComparing(group -> group.paths().get(0)))
                .toList();
    }

    private Generator<Entry> files(List<Path> roots) {
        return Generator.of(out -> {
            for (Path root : roots) {
                walk(root, out);
            }
        });
    }

    @Suspends
    private void walk(Path path, Generator.Out<Entry> out, LinkOption... links) {
        try {
            var kind = Files.readAttributes(path, BasicFileAttributes.class, links);
            if (kind.isSymbolicLink() || !visited.add(kind.fileKey() != null ? kind.fileKey() : path.toRealPath())) {
                return;
            }
            if (kind.isRegularFile() && kind.size() > 0) {
                out.yield(new Entry(path, kind.size()));
            } else if (kind.isDirectory()) {
                for (Path child : children(path)) {
                    walk(child, out, NOFOLLOW_LINKS);
                }
            }
        } catch (IOException e) {
            report(path, e);
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        try (var entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private void hash(Entry file) {
        try (var in = new DigestInputStream(Files.newInputStream(file.path()), MessageDigest.getInstance("SHA-256"))) {
            long size = in.transferTo(OutputStream.nullOutputStream());
            var content = new Content(
                    size, HexFormat.of().formatHex(in.getMessageDigest().digest()));
            byContent
                    .computeIfAbsent(content, key -> new ConcurrentLinkedQueue<>())
                    .add(file.path());
        } catch (IOException e) {
            report(file.path(), e);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    private void report(Path path, IOException failure) {
        String reason = failure instanceof NoSuchFileException
                ? "no such file or folder"
                : failure instanceof AccessDeniedException ? "permission denied" : failure.toString();
        errors.add(printable(path + ": " + reason));
    }

    /** Keeps a name with a line break or an escape sequence on one line, and out of the terminal's hands. */
    private static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\x%02x".formatted((int) found.group().charAt(0))));
    }

    static int run(List<String> args, PrintStream out, PrintStream err) {
        if (args.isEmpty()) {
            err.println("Usage: Duplicates DIR...");
            return 2;
        }
        Duplicates finder = new Duplicates();
        List<Group> groups = finder.find(args.stream().map(Path::of).toList());
        for (Group group : groups) {
            out.println(group.paths().size() + " copies of " + group.size() + " bytes:");
            group.paths().forEach(path -> out.println("  " + printable(path.toString())));
        }
        long wasted = groups.stream().mapToLong(Group::wasted).sum();
        out.println(groups.isEmpty() ? "No duplicates." : wasted + " bytes could be freed.");
        finder.errors.stream().sorted().forEach(err::println);
        return finder.errors.isEmpty() ? 0 : 2;
    }

    public static void main(String[] args) {
        var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.exit(run(List.of(args), out, err));
    }
}
