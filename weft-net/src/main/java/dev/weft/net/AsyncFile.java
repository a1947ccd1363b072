package dev.weft.net;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.net.internal.file.OpenFile;
import dev.weft.net.internal.util.Checks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file whose operations suspend while a thread of {@link dev.weft.Dispatchers#io()} does them, so that they can be
 * used on an event loop. Any number of tasks may use one at once.
 *
 * <pre>{@code
 * Weft.run(scope -> {
 *     AsyncFile.write(Path.of("copy.bin"), AsyncFile.chunks(Path.of("data.bin")));
 *     try (AsyncFile file = AsyncFile.open(Path.of("copy.bin"))) {
 *         System.out.println(file.size() + " bytes");
 *     }
 * });
 * }</pre>
 *
 * <p>Cancellation is checked before each operation. One that has begun finishes and returns, so a write is never torn,
 * and the file stays open.
 */
public final class AsyncFile implements AutoCloseable {
    private final OpenFile file;

    private AsyncFile(OpenFile file) {
        this.file = file;
    }

    /**
     * Opens a file as {@link FileChannel#open(Path, OpenOption...)} does: with no options, for reading. Cancellation
     * stops it only before it begins.
     */
    @Suspends
    public static AsyncFile open(Path path, OpenOption... options) throws IOException {
        return new AsyncFile(OpenFile.open(Objects.requireNonNull(path, "path"), options));
    }

    /**
     * Returns the bytes of a file as a source of pieces of up to 64 KB. Each run of the source opens the file, and
     * closes it at the end or when it is cancelled.
     */
    public static Source<byte[]> chunks(Path path) {
        Objects.requireNonNull(path, "path");
        return Source.of(out -> {
            try (OpenFile file = OpenFile.open(path)) {
                file.range(0, Long.MAX_VALUE).forEach(out::yield, IOException.class);
            }
        });
    }

    /**
     * Creates or replaces a file, and writes the source's pieces to it. If the source fails, or on cancellation, the file
     * keeps the pieces that came before; if there were none, it is left as it was.
     */
    @Suspends
    public static void write(Path path, Source<byte[]> content) throws IOException {
        try (Replacement file = new Replacement(Objects.requireNonNull(path, "path"))) {
            content.forEach(file::write, IOException.class);
            file.write(new byte[0]);
        }
    }

    /**
     * Reads from a position. It returns fewer than {@code maxBytes} only at the end of the file, and null past it.
     * Cancellation stops it only before it begins.
     */
    @Suspends
    public byte @Nullable [] read(long position, int maxBytes) throws IOException {
        Checks.notNegative(position, "position");
        Checks.positive(maxBytes, "maxBytes");
        return file.read(position, maxBytes);
    }

    /**
     * Writes all the bytes after those of the last such call; in a file opened with {@code APPEND}, at its end.
     * Cancellation stops it only before it begins.
     */
    @Suspends
    public void write(byte[] bytes) throws IOException {
        file.write(bytes);
    }

    /** Writes all the bytes at a position. Cancellation stops it only before it begins. */
    @Suspends
    public void write(long position, byte[] bytes) throws IOException {
        Checks.notNegative(position, "position");
        file.write(position, bytes);
    }

    /** The file's length in bytes. Cancellation stops it only before it begins. */
    @Suspends
    public long size() throws IOException {
        return file.size();
    }

    /** Waits until what has been written is on the storage device. Cancellation stops it only before it begins. */
    @Suspends
    public void force() throws IOException {
        file.force();
    }

    /** Closes the file on the calling thread. Operations that are in progress fail. */
    @Override
    public void close() throws IOException {
        file.close();
    }

    @Override
    public String toString() {
        return file.toString();
    }

    /** A file that is truncated only once there is something to put in it. */
    private static final class Replacement implements AutoCloseable {
        private final Path path;
        private @Nullable AsyncFile file;

        Replacement(Path path) {
            this.path = path;
        }

        @Suspends
        void write(byte[] piece) throws IOException {
            AsyncFile opened = file != null ? file : open(path, CREATE, TRUNCATE_EXISTING, WRITE);
            file = opened;
            opened.write(piece);
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
