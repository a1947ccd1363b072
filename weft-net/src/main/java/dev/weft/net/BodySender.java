package dev.weft.net;

import dev.weft.Cancelled;
import dev.weft.Source;
import dev.weft.Suspends;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;

/**
 * Sends each kind of {@link Content}. An {@link IOException} from here means that the connection is lost; anything else
 * is the content's own failure, and the writer's phase tells whether it is too late for another response.
 */
final class BodySender {
    private final Connection connection;
    private final ResponseWriter writer;
    private final Outbox outbox;

    BodySender(Connection connection, ResponseWriter writer, Outbox outbox) {
        this.connection = connection;
        this.writer = writer;
        this.outbox = outbox;
    }

    @Suspends
    void send(Response response) throws IOException {
        if (response.content instanceof Content.Bytes body) {
            sendBytes(response, body.bytes());
        } else if (response.content instanceof Content.Streamed body) {
            sendStream(response, body.source(), body.length());
        } else {
            sendFile(response, (Content.FileRange) response.content);
        }
        if (connection.inbox.available() > 0) {
            outbox.flushSoon();
        } else {
            outbox.flush();
        }
        outbox.awaitRoom();
    }

    @Suspends
    private void sendBytes(Response response, byte[] bytes) throws IOException {
        if (bytes.length <= ResponseWriter.PIECE || writer.isHeadOnly()) {
            writer.whole(response, bytes.length, Unpooled.wrappedBuffer(bytes));
        } else {
            writer.head(response, bytes.length);
            writer.body(bytes);
            writer.end();
        }
    }

    @Suspends
    private void sendStream(Response response, Source<byte[]> source, long length) throws IOException {
        if (writer.isHeadOnly()) {
            writer.whole(response, length, Unpooled.EMPTY_BUFFER);
            return;
        }
        Stream stream = new Stream(response, length);
        try {
            // This runs when the source first waits: a client should not have to wait with it for the head.
            connection.dispatcher().execute(stream::open);
            source.forEach(stream::write);
            stream.end();
        } finally {
            stream.mayOpen = false;
        }
    }

    @Suspends
    private void sendFile(Response response, Content.FileRange range) throws IOException {
        Opened opened = open(range);
        AsyncFile file = opened.file();
        boolean handedOver = false;
        try {
            if (connection.tls != null || writer.isHeadOnly() || opened.length() == 0) {
                sendStream(response, file.range(range.offset(), opened.length()), opened.length());
                return;
            }
            writer.head(response, opened.length());
            handedOver = true;
            transfer(new FileTransfer(file, range.offset(), opened.length()));
            writer.end();
        } finally {
            if (!handedOver) {
                file.close();
            }
        }
    }

    @Suspends
    private void transfer(FileTransfer transfer) throws IOException {
        try {
            outbox.transfer(transfer);
        } catch (IOException | Cancelled stopped) {
            transfer.requireReadable();
            throw stopped;
        } finally {
            transfer.close();
        }
    }

    private record Opened(AsyncFile file, long length) {}

    @Suspends
    private static Opened open(Content.FileRange range) {
        try {
            return Offload.toCompletion("the file " + range.path(), () -> openNow(range));
        } catch (NoSuchFileException missing) {
            throw new HttpException(404, "Not found");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Opened openNow(Content.FileRange range) throws IOException {
        // Opening a pipe could take for ever.
        if (!Files.isRegularFile(range.path())) {
            throw new NoSuchFileException(range.path().toString());
        }
        AsyncFile file = AsyncFile.openNow(range.path());
        try {
            // By now the path may name a newer file, of another size.
            long rest = file.channel.size() - range.offset();
            if (rest < Math.max(0, range.length())) {
                throw new IOException(range.path() + " ends before the range that was to be sent");
            }
            return new Opened(file, range.length() == Content.UNKNOWN ? rest : range.length());
        } catch (IOException unusable) {
            file.close();
            throw unusable;
        }
    }

    /** One streamed body. Its head is held back while a failure could still be answered with a 500. */
    private final class Stream {
        private final Response response;
        private final long length;
        private boolean mayOpen = true;

        Stream(Response response, long length) {
            this.response = response;
            this.length = length;
        }

        void open() {
            if (mayOpen) {
                mayOpen = false;
                if (response.status() < 300) {
                    // The source may yet read the request, and this is the last chance to ask for it.
                    writer.sendContinue();
                }
                writer.head(response, length);
                outbox.flushSoon();
            }
        }

        @Suspends
        void write(byte[] piece) throws IOException {
            long sent = writer.bodyBytes() + piece.length;
            if (length != Content.UNKNOWN && sent > length) {
                throw wrongLength(sent);
            }
            open();
            writer.body(piece);
        }

        void end() {
            if (writer.bodyBytes() < length) {
                throw wrongLength(writer.bodyBytes());
            }
            open();
            writer.end();
        }

        private IllegalStateException wrongLength(long sent) {
            return new IllegalStateException("A response promised " + length + " bytes, but its source gave " + sent);
        }
    }
}
