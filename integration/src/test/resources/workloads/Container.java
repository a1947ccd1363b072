import java.lang.ref.WeakReference;
import java.net.*;
import java.nio.file.Path;
import java.util.*;

/** Deploys an application twice, with Weft inside it and with Weft beside it, and says what is left afterwards. */
public class Container {
    static ClassLoader shared;

    static WeakReference<ClassLoader> deploy(ClassLoader parent, URL... path) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        URLClassLoader loader = new URLClassLoader(path, parent);
        thread.setContextClassLoader(loader);
        ((Runnable) loader.loadClass("Deployed").getConstructor().newInstance()).run();
        thread.setContextClassLoader(before);
        return new WeakReference<>(loader);
    }

    static List<String> threadsOfWeft() {
        return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).filter(name -> name.startsWith("weft")).toList();
    }

    public static void main(String[] args) throws Exception {
        URL application = Path.of(args[0]).toUri().toURL(), weft = Path.of(args[1]).toUri().toURL();
        shared = new URLClassLoader(new URL[] {weft}, ClassLoader.getPlatformClassLoader());
        WeakReference<?> beside = deploy(shared, application);
        WeakReference<?> bundled = deploy(ClassLoader.getPlatformClassLoader(), application, weft);
        for (int i = 0; i < 80 && (beside.get() != null || bundled.get() != null || !threadsOfWeft().isEmpty()); i++) {
            System.gc();
            Thread.sleep(500);
        }
        System.out.println("beside: " + (beside.get() == null ? "collected" : "still loaded"));
        System.out.println("bundled: " + (bundled.get() == null ? "collected" : "still loaded"));
        System.out.println("threads: " + threadsOfWeft());
    }
}
