//! An emitter's spawns as bursts with lives that are chosen in advance, so that their sum never exceeds a cap.
//!
//! A burst has no life of its own. The layer's `life_curve` rises linearly over a `cycle` of one frame, so a burst's
//! offset within its frame selects its life.

use crate::base::curve::Curve;
use crate::base::limits::SHORT_LIST;
use crate::base::time::{flicks, seconds};
use crate::formats::import::population::Simulation;
use crate::particles::{Burst, Particles};

/// The bursts that a script aims for, which leaves a margin below the limit for groups that are split.
const TARGET_BURST_COUNT: f64 = 160.0;
/// An endless script repeats after about this many mean lives.
const PERIOD_LIVES: usize = 3;
/// Multiples of the golden ratio fill the range of lives evenly.
const GOLDEN_FRACTION: f64 = 0.618_033_988_749_895;

/// `count` particles that are alive for `life` steps from the step `start`.
#[derive(Clone, Copy)]
struct Group {
    start: usize,
    life: usize,
    count: u32,
}

pub struct Script {
    step: f64,
    /// Groups that spawn once, and groups that spawn every `period` steps.
    opening: Vec<Group>,
    repeating: Vec<Group>,
    period: usize,
    /// The live count at each step of the simulation.
    pub live_counts: Vec<f64>,
}

struct Scheduler<'a> {
    simulation: &'a Simulation,
    cap: u32,
    group_size: u32,
}

impl Script {
    pub fn new(simulation: &Simulation, cap: u32) -> Self {
        let (clock, spawns) = (&simulation.clock, &simulation.spawns);
        let cycle = clock.lives.len();
        let max_life = clock.lives.iter().map(|life| life.1).max().unwrap_or(1).min(clock.count);
        let mean_life = clock.lives.iter().map(|life| life.0.midpoint(life.1)).sum::<usize>() / cycle;
        let period = (mean_life * PERIOD_LIVES).max(max_life).next_multiple_of(cycle).min(clock.count);
        let settled = (clock.count / period - 1) * period;
        let spawn_count = spawns[..period].iter().sum::<f64>() + if simulation.is_endless { cap.into() } else { 0.0 };
        let group_size = (spawn_count / TARGET_BURST_COUNT).ceil().max(1.0) as u32;
        let scheduler = Scheduler { simulation, cap, group_size };

        let mut repeating = Vec::new();
        if simulation.is_endless {
            let due = &spawns[settled..settled + period];
            repeating = scheduler.schedule(settled, due, &mut vec![0; period], SHORT_LIST.max as usize * 3 / 4);
        }
        // The opening makes up what the repeating groups lack while their first period fills the pool.
        let (mut due, mut occupancy) = (spawns[..period].to_vec(), vec![0; clock.count + max_life]);
        for group in &repeating {
            due[group.start] -= f64::from(group.count);
            for start in (group.start..occupancy.len()).step_by(period) {
                occupancy[start..].iter_mut().take(group.life).for_each(|count| *count += group.count);
            }
        }
        let opening = scheduler.schedule(0, &due, &mut occupancy, SHORT_LIST.max as usize - repeating.len());
        let live_counts = occupancy[..clock.count].iter().map(|&count| count.into()).collect();
        Self { step: seconds(flicks(clock.step)), opening, repeating, period, live_counts }
    }

    pub fn write(&self, particles: &mut Particles) {
        particles.head_start = particles.head_start.mean().into();
        let head_start = f64::from(particles.head_start.0) / self.step;
        let groups = || self.opening.iter().chain(&self.repeating);
        let max_life = groups().map(|group| group.life).max().unwrap_or(1) as f64 + head_start;
        let lives_differ = groups().zip(groups().skip(1)).any(|(a, b)| a.life != b.life);
        let to_burst = |group: &Group| {
            // The offset plus the life that it selects, `offset × max_life`, ends just before the group's last step does.
            let offset = if lives_differ { (group.life as f64 + head_start - 0.02) / (max_life + 1.0) } else { 0.0 };
            Burst { count: group.count, at: (group.start as f64 + offset) * self.step, ..Burst::default() }
        };
        let every = self.period as f64 * self.step;
        let repeating = self.repeating.iter().map(|group| Burst { rounds: 0, every, ..to_burst(group) });
        particles.bursts = self.opening.iter().map(to_burst).chain(repeating).collect();
        (particles.rate, particles.rate_curve) = (0.0, None);
        (particles.life, particles.life_curve) =
            (((max_life * self.step) as f32).into(), lives_differ.then(Curve::default));
        if lives_differ {
            (particles.cycle, particles.shape_curve) = (Some(self.step), None);
        }
    }
}

impl Scheduler<'_> {
    /// Up to `max_count` groups for the spawns that are `due` in each step from the simulation's `first_step`. They are
    /// added to `occupancy`, which wraps around.
    fn schedule(&self, first_step: usize, due: &[f64], occupancy: &mut [u32], max_count: usize) -> Vec<Group> {
        let (Simulation { clock, spawns, live_counts, .. }, length) = (self.simulation, occupancy.len());
        let life_range = |start: usize| clock.lives[start % clock.lives.len()];
        let (mut groups, mut pending) = (Vec::<Group>::new(), 0.0);
        for (start, count) in due.iter().enumerate() {
            pending += count;
            while pending >= f64::from(self.group_size) / 2.0 && spawns[first_step + start] > 0.0 {
                let count = self.group_size.min(self.cap - occupancy[start]);
                if count * 2 < self.group_size || groups.len() == max_count {
                    break;
                }
                let (min_life, max_life) = life_range(start);
                let fraction = (0.5 + groups.len() as f64 * GOLDEN_FRACTION).fract();
                let life = (min_life + ((max_life - min_life + 1) as f64 * fraction) as usize).min(length);
                let fits = |age: &usize| occupancy[(start + age) % length] + count <= self.cap;
                let life = (0..life).take_while(fits).count();
                (start..start + life).for_each(|step| occupancy[step % length] += count);
                groups.push(Group { start, life, count });
                pending -= f64::from(count);
            }
        }
        // Where the chosen lives leave the count below the engine's, longer ones close the gap.
        for group in &mut groups {
            while group.life < life_range(group.start).1.min(length) {
                let step = (group.start + group.life) % length;
                let target = live_counts.get(first_step + step).map_or(0, |count| count.round() as u32);
                if occupancy[step] + group.count > target.min(self.cap) {
                    break;
                }
                occupancy[step] += group.count;
                group.life += 1;
            }
        }
        groups
    }
}
