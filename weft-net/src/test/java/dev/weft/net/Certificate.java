package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for {@code localhost}, made once for each run. */
record Certificate(Path chain, Path key, SSLContext trusting) {
    private static final String PASSWORD = "for-tests";
    private static Certificate localhost;

    static synchronized Certificate localhost() throws Exception {
        if (localhost == null) {
            localhost = make(Files.createTempDirectory(Path.of("target"), "certificate"));
        }
        return localhost;
    }

    Tls.Server server() throws IOException {
        return Tls.server(chain, key);
    }

    Tls.Client client() throws IOException {
        return Tls.client(chain);
    }

    private static Certificate make(Path dir) throws Exception {
        Path file = dir.resolve("store.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "test",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=dns:localhost",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .redirectErrorStream(true)
                .start();
        byte[] output = keytool.getInputStream().readAllBytes();
        assertThat(keytool.waitFor()).as(new String(output, UTF_8)).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return new Certificate(
                pem(
                        dir.resolve("chain.pem"),
                        "CERTIFICATE",
                        store.getCertificate("test").getEncoded()),
                pem(
                        dir.resolve("key.pem"),
                        "PRIVATE KEY",
                        store.getKey("test", PASSWORD.toCharArray()).getEncoded()),
                context);
    }

    private static Path pem(Path file, String kind, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n");
    }
}
