package dev.weft.examples;

import dev.weft.Coroutine;
import dev.weft.Coroutine.Self;
import dev.weft.Suspends;

/**
 * A guard's behaviour as a straight-line script, which the game loop steps once a frame. A copy of the script looks ahead
 * without disturbing it.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/GameScript.java</pre>
 */
public final class GameScript {
    private static final int CORRIDOR = 12;

    /** What the script sees in one frame. */
    record World(int guard, int player) {
        boolean playerIsNear() {
            return Math.abs(guard - player) <= 3;
        }
    }

    /** What it does in one frame. */
    enum Action {
        LEFT(-1),
        RIGHT(1),
        WAIT(0),
        SHOUT(0),
        CATCH(0);

        final int step;

        Action(int step) {
            this.step = step;
        }
    }

    private GameScript() {}

    static Coroutine<World, Action> guard() {
        return Coroutine.of((self, start) -> {
            World world = start;
            while (!world.playerIsNear()) {
                world = walkTo(4, self, world);
                world = rest(2, self, world);
                world = walkTo(0, self, world);
            }
            world = self.yield(Action.SHOUT);
            while (world.guard() != world.player()) {
                world = self.yield(towards(world.player(), world));
            }
            return Action.CATCH;
        });
    }

    @Suspends
    private static World walkTo(int post, Self<World, Action> self, World start) {
        World world = start;
        while (world.guard() != post && !world.playerIsNear()) {
            world = self.yield(towards(post, world));
        }
        return world;
    }

    @Suspends
    private static World rest(int frames, Self<World, Action> self, World start) {
        World world = start;
        for (int i = 0; i < frames && !world.playerIsNear(); i++) {
            world = self.yield(Action.WAIT);
        }
        return world;
    }

    private static Action towards(int place, World world) {
        return place < world.guard() ? Action.LEFT : Action.RIGHT;
    }

    /** Whether the guard would shout within some frames if the player stood still. */
    static boolean wouldBeSeen(Coroutine<World, Action> guard, World now, int frames) {
        try (Coroutine<World, Action> ghost = guard.copy()) {
            World world = now;
            for (int i = 0; i < frames && ghost.state() != Coroutine.State.DONE; i++) {
                Action action = ghost.resume(world);
                if (action == Action.SHOUT) {
                    return true;
                }
                world = new World(world.guard() + action.step, world.player());
            }
            return false;
        }
    }

    public static void main(String[] args) {
        Coroutine<World, Action> guard = guard();
        World world = new World(0, CORRIDOR - 1);
        for (int frame = 1; guard.state() != Coroutine.State.DONE; frame++) {
            String warning = wouldBeSeen(guard, world, 5) ? "  (about to be seen)" : "";
            Action action = guard.resume(world);
            int player = frame % 2 == 0 && !world.playerIsNear() ? Math.max(6, world.player() - 1) : world.player();
            world = new World(world.guard() + action.step, player);
            StringBuilder corridor = new StringBuilder(".".repeat(CORRIDOR));
            corridor.setCharAt(world.player(), 'p');
            corridor.setCharAt(world.guard(), 'G');
            System.out.printf("%2d %s %s%s%n", frame, corridor, action, warning);
        }
    }
}
