package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Blocking
class TlsTest extends OnEachTransport {
    private Certificate certificate;
    private Listener listener;

    @BeforeEach
    void listen() throws Exception {
        certificate = Certificate.localhost();
        listener = network.listen(Network.loopback(0), certificate.server());
    }

    @Test
    void carriesDataBothWaysAcrossAHalfClose() throws IOException {
        scope.launch(() -> listener.serve(1, failures::add, connection -> {
            var all = new ByteArrayOutputStream();
            connection.chunks().forEach(all::writeBytes);
            connection.write(all.toByteArray());
        }));
        byte[] bytes = randomBytes(400_000);
        try (Connection client = network.connect("localhost", listener.port(), certificate.client())) {
            client.write(bytes);
            client.shutdownOutput();
            assertThat(client.readExactly(bytes.length)).isEqualTo(bytes);
            assertThat(client.read()).isNull();
        }
    }

    @Test
    void hostNameIsCheckedUnlessWaived() throws IOException {
        Tls.Client tls = certificate.client();
        for (String host : new String[] {"other.test", LOOPBACK.getHostAddress()}) {
            assertThatThrownBy(() -> network.connect(host, listener.port(), tls))
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasMessageContaining("subject alternative");
        }
        network.connect("other.test", listener.port(), tls.withoutHostNameCheck())
                .close();
    }

    @Test
    void untrustedCertificateIsRefusedOnBothSides() throws IOException {
        assertThatThrownBy(() -> network.connect("localhost", listener.port(), Tls.client()))
                .isInstanceOf(SSLHandshakeException.class);
        try (Connection accepted = listener.accept()) {
            assertThatThrownBy(accepted::read).isInstanceOf(IOException.class);
        }
    }

    @Test
    void silentClientDoesNotHoldUpTheNext() throws IOException {
        try (Socket silent = new Socket(LOOPBACK, listener.port());
                Connection first = listener.accept()) {
            network.connect("localhost", listener.port(), certificate.client()).close();
            silent.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            assertThatThrownBy(first::read).isInstanceOf(SSLException.class);
        }
    }

    @Test
    void truncationIsNotAnEnd() throws IOException {
        Task<Connection> accepted = scope.async(() -> listener.accept());
        try (Socket plain = new Socket(LOOPBACK, listener.port())) {
            Socket secure = certificate.trusting().getSocketFactory().createSocket(plain, "localhost", 0, false);
            secure.getOutputStream().write("whole\npart".getBytes(UTF_8));
            try (Connection connection = accepted.await()) {
                assertThat(connection.readLine()).isEqualTo("whole");
                plain.shutdownOutput();
                assertThatThrownBy(connection::readLine).isInstanceOf(SSLException.class);
            }
        }
    }

    @Test
    void wrongFilesAreNamed() {
        assertThatThrownBy(() -> Tls.server(certificate.key(), certificate.chain()))
                .isInstanceOf(SSLException.class)
                .hasMessageContaining("key.pem");
        assertThatThrownBy(() -> Tls.client(certificate.key())).hasMessageContaining("key.pem holds no certificate");
    }
}
