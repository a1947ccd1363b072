package dev.weft.net.internal.http;

import dev.weft.Source;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The body of a response. */
public sealed interface Content {
    /** Stands for a length that is not known in advance. */
    long UNKNOWN = -1;

    Content NONE = new Bytes(new byte[0], null);

    /**
     * A body in memory. If it was given as text, that is kept, so that a later {@code Content-Type} can change its
     * charset.
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Bytes(byte[] bytes, @Nullable String text) implements Content {}

    record Streamed(Source<byte[]> source, long length) implements Content {}

    /** An unknown length means the rest of the file. */
    record FileRange(Path path, long offset, long length) implements Content {}
}
