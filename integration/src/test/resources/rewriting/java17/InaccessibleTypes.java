import static probe.Probe.*;

import dev.weft.Suspends;
import elsewhere.Things;

public class InaccessibleTypes extends Things {
    @Suspends String local() { return str("not an override"); }

    @Suspends
    void protectedMembers() {
        var guarded = new Guarded();
        log(guardedCall(1), super.guardedCall(2), guardedStatic(3), shielded += i(4), guarded.open());
        log(local(), callLocal());
    }

    @Suspends
    static void run() {
        for (int n = 0; n < 2; n++) {
            Base base = n == 0 ? new Left() : new Right();
            Named named = n == 0 ? new Left() : new Right();
            var inferred = n == 0 ? new Left() : new Right();
            // The common superclass of these two is package-private in java.lang.
            CharSequence builder = n == 0 ? new StringBuilder("builder") : new StringBuffer("buffer");
            pause("merged");
            log(base.base(), base.weight, named.name(), inferred, builder.length());
            log(n == 0 ? new Left() : new Right(), i(n));
        }
        Object object = hidden();
        Base base = hidden();
        Named[] array = several();
        Base[][] grid = grid();
        pause("assigned");
        log(object, base.weight, array[1].name(), grid[0][0].base());
        for (Base each : several()) log(i(each.weight));
        Base result = later();
        log(result.base(), later(), i(1), new Left().inherited());
        log(takeSecret(secret(), i(1)));
        // These must be of the hidden type itself once the call resumes.
        log(take(hidden(), i(2)), takeAll(several(), i(3)), take(later(), 4));
        var kept = hidden();
        pause("kept");
        log(take(kept, 5));
        new InaccessibleTypes().protectedMembers();
    }
}
