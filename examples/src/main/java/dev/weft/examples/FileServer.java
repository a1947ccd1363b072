package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.util.Map.entry;

import dev.weft.Source;
import dev.weft.Weft;
import dev.weft.net.HttpException;
import dev.weft.net.HttpHandler;
import dev.weft.net.HttpServer;
import dev.weft.net.Network;
import dev.weft.net.Request;
import dev.weft.net.Response;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Serves a directory over HTTP, on the loopback address.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/FileServer.java DIR PORT</pre>
 *
 * <p>It answers {@code GET} and {@code HEAD}, with byte ranges and conditional requests. A directory shows its {@code
 * index.html}, or else a listing. A link is followed only if it ends inside {@code DIR}. One that is swapped in after
 * that check is refused, wherever the JDK has a {@link SecureDirectoryStream}.
 */
public final class FileServer implements HttpHandler {
    private static final int PIECE = 64 * 1024;
    private static final String HTML = "text/html; charset=utf-8";
    private static final Map<String, String> TYPES = Map.ofEntries(
            entry("html", HTML),
            entry("htm", HTML),
            entry("css", "text/css; charset=utf-8"),
            entry("csv", "text/csv; charset=utf-8"),
            entry("js", "text/javascript; charset=utf-8"),
            entry("mjs", "text/javascript; charset=utf-8"),
            entry("md", "text/markdown; charset=utf-8"),
            entry("txt", "text/plain; charset=utf-8"),
            entry("json", "application/json"),
            entry("pdf", "application/pdf"),
            entry("wasm", "application/wasm"),
            entry("xml", "application/xml"),
            entry("zip", "application/zip"),
            entry("gif", "image/gif"),
            entry("ico", "image/x-icon"),
            entry("jpeg", "image/jpeg"),
            entry("jpg", "image/jpeg"),
            entry("png", "image/png"),
            entry("svg", "image/svg+xml"),
            entry("webp", "image/webp"),
            entry("mp3", "audio/mpeg"),
            entry("mp4", "video/mp4"),
            entry("webm", "video/webm"),
            entry("woff2", "font/woff2"));
    private static final Pattern ONE_RANGE = Pattern.compile("(?i)bytes=(?:(\\d+)-(\\d*)|-(\\d+))");
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final Path root;

    FileServer(Path dir) throws IOException {
        root = dir.toRealPath();
    }

    public static void main(String[] args) {
        if (args.length != 2 || !args[1].matches("\\d{1,5}") || Integer.parseInt(args[1]) > 65_535) {
            fail("usage: FileServer DIR PORT, where PORT is from 0 (any) to 65535");
        } else if (!Files.isDirectory(Path.of(args[0]))) {
            fail(args[0] + " is not a directory");
        }
        try {
            FileServer files = new FileServer(Path.of(args[0]));
            Weft.run(scope -> {
                HttpServer server = HttpServer.start(scope, Integer.parseInt(args[1]), files);
                System.out.printf(
                        "Serving %s at http://localhost:%s/ with %s%n",
                        files.root, server.port(), Network.shared().transport());
            });
        } catch (IOException failure) {
            fail(String.valueOf(failure.getMessage()));
        }
    }

    private static void fail(String message) {
        System.err.println(message);
        System.exit(2);
    }

    @Override
    public Response handle(Request request) throws IOException {
        if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            return Response.of(405).header("Allow", "GET, HEAD").text("Only GET and HEAD are allowed\n");
        }
        // Looking at the disk blocks.
        return Weft.blocking(() -> {
            try {
                return answer(request);
            } catch (AccessDeniedException denied) {
                throw new HttpException(403, "Permission denied");
            }
        });
    }

    private Response answer(Request request) throws IOException {
        String name = request.path().substring(request.path().lastIndexOf('/') + 1);
        Path found = inside(root, "." + request.path()).orElseThrow(FileServer::notFound);
        if (!Files.isDirectory(found)) {
            if (name.isEmpty()) {
                throw notFound();
            }
            return file(request, found, name);
        }
        if (!name.isEmpty()) {
            // Relative, so that no path can turn it into a redirect to another site.
            String query = request.target().replaceFirst("^[^?]*", "");
            return Response.of(301).header("Location", "./" + encode(name) + "/" + query);
        }
        Optional<Path> index = inside(found, "index.html").filter(Files::isRegularFile);
        return index.isPresent() ? file(request, index.get(), "index.html") : listing(request, found);
    }

    /** Where a name really leads, with every link followed, if that exists and is under the root. */
    private Optional<Path> inside(Path dir, String name) {
        try {
            // Refused before the disk is asked, or "../DIR's own name" would reveal what exists out there.
            if (Arrays.asList(name.split("[/\\\\]")).contains("..")) {
                return Optional.empty();
            }
            return Optional.of(dir.resolve(name).toRealPath()).filter(real -> real.startsWith(root));
        } catch (IOException | InvalidPathException nothingThere) {
            return Optional.empty();
        }
    }

    /** Walks down from the root to a real path. That had no links in it, so any that is met now has been swapped in. */
    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    private DirectoryStream<Path> openDirectory(Path real) throws IOException {
        if (real.equals(root)) {
            return Files.newDirectoryStream(root);
        }
        try (DirectoryStream<Path> parent = openParent(real)) {
            return parent instanceof SecureDirectoryStream<Path> secure
                    ? secure.newDirectoryStream(real.getFileName(), NOFOLLOW_LINKS)
                    : Files.newDirectoryStream(real);
        }
    }

    private DirectoryStream<Path> openParent(Path real) throws IOException {
        return openDirectory(Objects.requireNonNull(real.getParent()));
    }

    private SeekableByteChannel openFile(Path real) throws IOException {
        try (DirectoryStream<Path> parent = openParent(real)) {
            return parent instanceof SecureDirectoryStream<Path> secure
                    ? secure.newByteChannel(real.getFileName(), Set.of(READ, NOFOLLOW_LINKS))
                    : Files.newByteChannel(real, READ, NOFOLLOW_LINKS);
        }
    }

    private BasicFileAttributes attributesOf(Path real) throws IOException {
        try (DirectoryStream<Path> parent = openParent(real)) {
            return parent instanceof SecureDirectoryStream<Path> secure
                    ? secure.getFileAttributeView(real.getFileName(), BasicFileAttributeView.class, NOFOLLOW_LINKS)
                            .readAttributes()
                    : Files.readAttributes(real, BasicFileAttributes.class, NOFOLLOW_LINKS);
        }
    }

    /** {@link Response#file} would be faster, but it opens the file by its path, links and all. */
    private Response withBody(Response response, String type, Path real, Range range) {
        return response.stream(type, range.end() - range.start(), Source.of(out -> {
            try (SeekableByteChannel file = Weft.blocking(() -> openFile(real))) {
                for (long at = range.start(); at < range.end(); at += PIECE) {
                    long start = at;
                    int count = (int) Math.min(PIECE, range.end() - at);
                    out.yield(Weft.blocking(
                            () -> Channels.newInputStream(file.position(start)).readNBytes(count)));
                }
            }
        }));
    }

    private static HttpException notFound() {
        return new HttpException(404, "Not found");
    }

    private Response listing(Request request, Path dir) throws IOException {
        StringBuilder page = new StringBuilder(
                "<!doctype html>\n<title>%1$s</title>\n<h1>%1$s</h1>\n<ul>\n".formatted(escape(request.path())));
        try (DirectoryStream<Path> entries = openDirectory(dir)) {
            for (String name : StreamSupport.stream(entries.spliterator(), false)
                    .map(entry -> entry.getFileName().toString())
                    .sorted()
                    .toList()) {
                inside(dir, name).ifPresent(real -> {
                    String slash = Files.isDirectory(real) ? "/" : "";
                    page.append("<li><a href=\"%s\">%s</a>\n".formatted(encode(name) + slash, escape(name) + slash));
                });
            }
        }
        return Response.ok().header("Content-Type", HTML).text(page + "</ul>\n");
    }

    private static String encode(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private Response file(Request request, Path file, String name) throws IOException {
        BasicFileAttributes attributes = attributesOf(file);
        if (!attributes.isRegularFile()) {
            throw notFound();
        }
        if (!Files.isReadable(file)) {
            throw new AccessDeniedException(name);
        }
        Version version = Version.of(attributes);
        if (version.failsPrecondition(request)) {
            throw new HttpException(412, "The file has changed");
        }
        if (version.isCached(request)) {
            return version.response(304);
        }
        String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        String type = TYPES.getOrDefault(name.contains(".") ? extension : "", "application/octet-stream");
        long size = attributes.size();
        Range range = Optional.ofNullable(request.header("Range"))
                .filter(header -> version.allowsRange(request))
                .flatMap(header -> Range.parse(header, size))
                .orElse(null);
        if (range == null) {
            return withBody(version.response(200), type, file, new Range(0, size));
        }
        if (range.start() >= range.end()) {
            return Response.of(416).header("Content-Range", "bytes */" + size);
        }
        String part = "bytes " + range.start() + "-" + (range.end() - 1) + "/" + size;
        return withBody(version.response(206).header("Content-Range", part), type, file, range);
    }

    /** From {@code start} up to, and not including, {@code end}. */
    private record Range(long start, long end) {
        /** Empty if the header is malformed, or asks for several ranges: HTTP lets a server ignore those. */
        static Optional<Range> parse(String header, long size) {
            Matcher range = ONE_RANGE.matcher(header);
            if (!range.matches()) {
                return Optional.empty();
            }
            if (range.group(3) != null) {
                return Optional.of(new Range(size - atMost(size, range.group(3)), size));
            }
            long start = atMost(size, range.group(1));
            long last = range.group(2).isEmpty() ? size : atMost(size, range.group(2));
            return last < start ? Optional.empty() : Optional.of(new Range(start, Math.min(size, last + 1)));
        }

        private static long atMost(long limit, String digits) {
            return new BigInteger(digits).min(BigInteger.valueOf(limit)).longValue();
        }
    }

    /** One state of a file, against which conditions are checked. A tag takes precedence over a date. */
    private record Version(String tag, Instant modified) {
        static Version of(BasicFileAttributes file) {
            Instant time = file.lastModifiedTime().toInstant();
            String tag = "\"%x-%x.%x\"".formatted(file.size(), time.getEpochSecond(), time.getNano());
            return new Version(tag, time.truncatedTo(ChronoUnit.SECONDS));
        }

        Response response(int status) {
            return Response.of(status)
                    .header("ETag", tag)
                    .header("Last-Modified", HTTP_DATE.format(modified))
                    .header("Accept-Ranges", "bytes")
                    .header("X-Content-Type-Options", "nosniff");
        }

        boolean failsPrecondition(Request request) {
            return request.header("If-Match") != null
                    ? tags(request, "If-Match").noneMatch(this::matches)
                    : date(request, "If-Unmodified-Since")
                            .filter(modified::isAfter)
                            .isPresent();
        }

        boolean isCached(Request request) {
            return request.header("If-None-Match") != null
                    ? tags(request, "If-None-Match").anyMatch(each -> matches(each.replaceFirst("^W/", "")))
                    : date(request, "If-Modified-Since")
                            .filter(since -> !modified.isAfter(since))
                            .isPresent();
        }

        boolean allowsRange(Request request) {
            String condition = request.header("If-Range");
            return request.method().equals("GET")
                    && (condition == null || condition.equals(tag) || condition.equals(HTTP_DATE.format(modified)));
        }

        private boolean matches(String candidate) {
            return candidate.equals("*") || candidate.equals(tag);
        }

        private static Stream<String> tags(Request request, String header) {
            return Arrays.stream(String.join(",", request.headers(header)).split(",", -1))
                    .map(String::strip);
        }

        private static Optional<Instant> date(Request request, String header) {
            try {
                return Optional.ofNullable(request.header(header))
                        .map(text -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
            } catch (DateTimeParseException malformed) {
                return Optional.empty();
            }
        }
    }
}
