package dev.weft.net.internal.http;

import dev.weft.Cancelled;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.net.internal.file.OpenFile;
import dev.weft.net.internal.socket.TcpConnection;
import dev.weft.net.internal.util.BlockingCall;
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
    private final TcpConnection connection;
    private final ResponseWriter writer;
    private final WriteQueue output;

    BodySender(TcpConnection connection, ResponseWriter writer, WriteQueue output) {
        this.connection = connection;
        this.writer = writer;
        this.output = output;
    }

    @Suspends
    void send(ResponseData response) throws IOException {
        if (response.content() instanceof Content.Bytes body) {
            sendBytes(response, body.bytes());
        } else if (response.content() instanceof Content.Streamed body) {
            sendStream(response, body.source(), body.length());
        } else {
            sendFile(response, (Content.FileRange) response.content());
        }
        if (connection.input().available() > 0) {
            output.flushSoon();
        } else {
            output.flush();
        }
        output.awaitRoom();
    }

    @Suspends
    private void sendBytes(ResponseData response, byte[] bytes) throws IOException {
        if (bytes.length <= ResponseWriter.PIECE || writer.isHeadOnly()) {
            writer.whole(response, bytes.length, Unpooled.wrappedBuffer(bytes));
        } else {
            writer.head(response, bytes.length);
            writer.body(bytes);
            writer.end();
        }
    }

    @Suspends
    private void sendStream(ResponseData response, Source<byte[]> source, long length) throws IOException {
        if (writer.isHeadOnly()) {
            writer.whole(response, length, Unpooled.EMPTY_BUFFER);
            return;
        }
        Stream stream = new Stream(response, length);
        try {
            // The loop runs this when the source first suspends, so a slow source does not delay the response's head.
            connection.dispatcher().execute(stream::open);
            source.forEach(stream::write);
            stream.end();
        } finally {
            stream.mayOpen = false;
        }
    }

    @Suspends
    private void sendFile(ResponseData response, Content.FileRange range) throws IOException {
        Opened opened = open(range);
        OpenFile file = opened.file();
        boolean handedOver = false;
        try {
            if (connection.isSecure() || writer.isHeadOnly() || opened.length() == 0) {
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
            output.transfer(transfer);
        } catch (IOException | Cancelled stopped) {
            transfer.requireReadable();
            throw stopped;
        } finally {
            transfer.close();
        }
    }

    private record Opened(OpenFile file, long length) {}

    @Suspends
    private static Opened open(Content.FileRange range) {
        try {
            return BlockingCall.toCompletion("the file " + range.path(), () -> openNow(range));
        } catch (NoSuchFileException missing) {
            throw new Refusal(404, "Not found");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Opened openNow(Content.FileRange range) throws IOException {
        // Only regular files are served: opening a named pipe would block until it had a writer.
        if (!Files.isRegularFile(range.path())) {
            throw new NoSuchFileException(range.path().toString());
        }
        OpenFile file = OpenFile.openNow(range.path());
        try {
            // The size comes from the open file, because the path may have been replaced since it was opened.
            long rest = file.channel().size() - range.offset();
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
        private final ResponseData response;
        private final long length;
        private boolean mayOpen = true;

        Stream(ResponseData response, long length) {
            this.response = response;
            this.length = length;
        }

        void open() {
            if (mayOpen) {
                mayOpen = false;
                if (response.status() < 300) {
                    // The source may still read the request's body, and 100 Continue cannot follow the final head.
                    writer.sendContinue();
                }
                writer.head(response, length);
                output.flushSoon();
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
