package dev.weft.compiler.agent;

import dev.weft.compiler.javac.WeftPlugin;
import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFileResolver;
import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.WeaveResult;
import dev.weft.compiler.weave.Weaver;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * {@code -javaagent:weft-compiler.jar}.
 *
 * <p>A transformer runs under the locks of class loaders, so this one takes none while it reads or weaves: each class
 * gets a weaver of its own, and only the descriptions of other classes are shared.
 */
public final class WeftAgent implements ClassFileTransformer {
    private static final String OWN_CLASSES = "dev/weft/compiler/";

    private final Map<ClassLoader, Map<String, ClassInfo>> described = Collections.synchronizedMap(new WeakHashMap<>());

    private final List<String> advised;

    private WeftAgent(List<String> advised) {
        this.advised = advised;
    }

    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        System.setProperty(WeftPlugin.AGENT_PROPERTY, "true");
        instrumentation.addTransformer(
                new WeftAgent(options == null || options.isEmpty() ? List.of() : WeftPlugin.advised(options)));
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loader == null || name == null || name.startsWith(OWN_CLASSES) || isFromJdk(domain)) {
            return null;
        }
        try {
            Resolver resolver = resolverFor(loader);
            // Proxies and mocks have no class file to find. They stay plain, as they are without the agent.
            if (resolver.find(AnnotationNames.SUSPENDS.replace('.', '/')).isEmpty()
                    || loader.getResource(name + ".class") == null) {
                return null;
            }
            WeaveResult woven = new Weaver(resolver.toleratingAbsent(), advised).weave(classFile);
            woven.warnings().forEach(warning -> System.err.println("weft: " + warning.message()));
            return woven.changed() ? woven.bytes() : null;
        } catch (RuntimeException e) {
            // The JVM would drop the exception, and load the class as it is, without a word.
            System.err.println("weft: " + name.replace('/', '.') + " is not woven: "
                    + (e instanceof WeaveException ? e.getMessage() : e));
            return null;
        }
    }

    private static boolean isFromJdk(@Nullable ProtectionDomain domain) {
        return domain != null
                && domain.getCodeSource() != null
                && String.valueOf(domain.getCodeSource().getLocation()).startsWith("jrt:");
    }

    private Resolver resolverFor(ClassLoader loader) {
        Map<String, ClassInfo> shared = described.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
        Resolver files = new ClassFileResolver(name -> read(loader, name));
        return name -> {
            Optional<ClassInfo> info = Optional.ofNullable(shared.get(name)).or(() -> files.find(name));
            info.ifPresent(found -> shared.putIfAbsent(name, found));
            return info;
        };
    }

    private static Optional<byte[]> read(ClassLoader loader, String name) {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
