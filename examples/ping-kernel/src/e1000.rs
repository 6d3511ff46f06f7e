//! A polling driver for Intel's 8254x network cards. It works, and it is written like C on purpose.

use crate::{clock, pci};
use core::ptr::{read_volatile, write_volatile};
use core::sync::atomic::{fence, Ordering};

pub const BUFFER_SIZE: usize = 2048;
const RING_SIZE: usize = 8;
const RING_BYTES: u32 = 128;

const CONTROL: usize = 0x0000;
const STATUS: usize = 0x0008;
const INTERRUPT_CAUSE: usize = 0x00c0;
const INTERRUPT_MASK_CLEAR: usize = 0x00d8;
const RECEIVE_CONTROL: usize = 0x0100;
const TRANSMIT_CONTROL: usize = 0x0400;
const RECEIVE_RING: usize = 0x2800;
const TRANSMIT_RING: usize = 0x3800;
const ERROR_COUNTERS: usize = 0x4000;
const MULTICAST_TABLE: usize = 0x5200;
const ADDRESS_LOW: usize = 0x5400;
const ADDRESS_HIGH: usize = 0x5404;
// These count from a ring's first register.
const RING_LENGTH: usize = 0x08;
const RING_TAIL: usize = 0x18;

const SET_LINK_UP: u32 = 1 << 6;
const LINK_IS_UP: u32 = 1 << 1;
const ENABLE: u32 = 1 << 1;
const PAD_SHORT_FRAMES: u32 = 1 << 3;
const ACCEPT_BROADCAST: u32 = 1 << 15;
const STRIP_CHECKSUM: u32 = 1 << 26;
/// End of packet, insert the checksum, report when done.
const SEND_WHOLE_FRAME: u8 = 0b1011;
const DONE: u8 = 1;

#[derive(Debug)]
pub enum Error {
    NoCard,
    NoLink,
    BadLength,
    Stuck,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Descriptor {
    buffer: u64,
    length: u16,
    checksum: u8,
    command: u8,
    status: u8,
    rest: [u8; 3],
}

#[repr(C, align(128))]
struct Ring {
    descriptors: [Descriptor; RING_SIZE],
    buffers: [[u8; BUFFER_SIZE]; RING_SIZE],
}

const IDLE: Descriptor = Descriptor {
    buffer: 0,
    length: 0,
    checksum: 0,
    command: 0,
    status: 0,
    rest: [0; 3],
};
const EMPTY: Ring = Ring {
    descriptors: [IDLE; RING_SIZE],
    buffers: [[0; BUFFER_SIZE]; RING_SIZE],
};
static mut INCOMING: Ring = EMPTY;
static mut OUTGOING: Ring = EMPTY;

pub struct Card {
    registers: usize,
    incoming: *mut Ring,
    outgoing: *mut Ring,
    next_in: usize,
    next_out: usize,
}

impl Card {
    /// Call it once: there is one pair of rings.
    pub fn start() -> Result<Card, Error> {
        let device = match pci::Device::find(is_supported) {
            Some(device) => device,
            None => return Err(Error::NoCard),
        };
        let card = Card {
            registers: device.enable(),
            incoming: &raw mut INCOMING,
            outgoing: &raw mut OUTGOING,
            next_in: 0,
            next_out: 0,
        };
        card.write(INTERRUPT_MASK_CLEAR, u32::MAX);
        // Reading the causes clears them.
        card.read(INTERRUPT_CAUSE);
        card.write(CONTROL, card.read(CONTROL) | SET_LINK_UP);
        card.clear_multicast_table();
        card.start_rings();
        card.wait_for_link()
    }

    pub fn address(&self) -> [u8; 6] {
        unpack_address(self.read(ADDRESS_LOW), self.read(ADDRESS_HIGH))
    }

    pub fn send(&mut self, frame: &[u8]) -> Result<(), Error> {
        if frame.len() == 0 || frame.len() > BUFFER_SIZE {
            return Err(Error::BadLength);
        }
        let slot = self.next_out;
        // SAFETY: the card leaves a slot alone until the tail has moved past it.
        unsafe {
            let buffer = &mut (*self.outgoing).buffers[slot];
            buffer[..frame.len()].copy_from_slice(frame);
        }
        offer(self.outgoing, slot, frame.len() as u16, SEND_WHOLE_FRAME);
        self.next_out = next_slot(slot);
        self.write(TRANSMIT_RING + RING_TAIL, self.next_out as u32);
        match clock::wait_for(100, || finished(self.outgoing, slot)) {
            Some(_) => Ok(()),
            None => Err(Error::Stuck),
        }
    }

    /// The length of the next frame, if one has come.
    pub fn receive(&mut self, frame: &mut [u8; BUFFER_SIZE]) -> Option<usize> {
        let slot = self.next_in;
        let length = finished(self.incoming, slot)?;
        // SAFETY: the card is done with this slot.
        let buffer = unsafe { &(*self.incoming).buffers[slot] };
        let mut i = 0;
        while i < length {
            frame[i] = buffer[i];
            i += 1;
        }
        offer(self.incoming, slot, 0, 0);
        self.write(RECEIVE_RING + RING_TAIL, slot as u32);
        self.next_in = next_slot(slot);
        Some(length)
    }

    pub fn megabits(&self) -> u32 {
        return speed_of(self.read(STATUS));
    }

    /// Reading a counter clears it.
    pub fn count_errors(&self) -> u32 {
        let mut total: u32 = 0;
        let mut counter = 0;
        while counter < 5 {
            total = total.saturating_add(self.read(ERROR_COUNTERS + 4 * counter));
            counter += 1;
        }
        total
    }

    fn clear_multicast_table(&self) {
        let mut entry = 0;
        while entry < 128 {
            self.write(MULTICAST_TABLE + 4 * entry, 0 as u32);
            entry += 1;
        }
    }

    fn start_rings(&self) {
        let mut slot = 0;
        while slot < RING_SIZE {
            offer(self.incoming, slot, 0, 0);
            slot += 1;
        }
        self.write(RECEIVE_RING, self.incoming as u32);
        self.write(RECEIVE_RING + RING_LENGTH, RING_BYTES);
        self.write(RECEIVE_RING + RING_TAIL, RING_SIZE as u32 - 1);
        self.write(RECEIVE_CONTROL, ENABLE | ACCEPT_BROADCAST | STRIP_CHECKSUM);
        self.write(TRANSMIT_RING, self.outgoing as u32);
        self.write(TRANSMIT_RING + RING_LENGTH, RING_BYTES);
        self.write(TRANSMIT_CONTROL, ENABLE | PAD_SHORT_FRAMES);
    }

    fn wait_for_link(self) -> Result<Card, Error> {
        let is_up = || (self.read(STATUS) & LINK_IS_UP != 0).then_some(());
        clock::wait_for(3000, is_up).ok_or(Error::NoLink)?;
        Ok(self)
    }

    fn read(&self, register: usize) -> u32 {
        // SAFETY: the card's registers are mapped there.
        unsafe { read_volatile((self.registers + register) as *const u32) }
    }

    fn write(&self, register: usize, value: u32) {
        // SAFETY: the card's registers are mapped there.
        unsafe { write_volatile((self.registers + register) as *mut u32, value) }
    }
}

/// Makes a slot ready for the card.
fn offer(ring: *mut Ring, slot: usize, length: u16, command: u8) {
    // SAFETY: `ring` is one of the two statics.
    unsafe {
        let descriptor = Descriptor {
            buffer: &raw const (*ring).buffers[slot] as u64,
            length,
            command,
            ..IDLE
        };
        write_volatile(&raw mut (*ring).descriptors[slot], descriptor);
    }
    fence(Ordering::Release);
}

/// The length of a slot's frame, once the card is done with it.
fn finished(ring: *mut Ring, slot: usize) -> Option<usize> {
    // SAFETY: `ring` is one of the two statics.
    let status = unsafe { read_volatile(&raw const (*ring).descriptors[slot].status) };
    if status & DONE == 0 {
        return None;
    }
    fence(Ordering::Acquire);
    // SAFETY: as above.
    Some(usize::from(unsafe { (*ring).descriptors[slot].length }))
}

fn is_supported(vendor: u16, device: u16) -> bool {
    vendor == 0x8086 && (device == 0x100c || device == 0x100e || device == 0x100f)
}

fn next_slot(slot: usize) -> usize {
    (slot + 1) % RING_SIZE
}

fn unpack_address(low: u32, high: u32) -> [u8; 6] {
    let both = (u64::from(high) << 32) | u64::from(low);
    let mut address = [0; 6];
    for i in 0..address.len() {
        address[i] = (both >> (8 * i)) as u8;
    }
    address
}

fn speed_of(status: u32) -> u32 {
    let mut megabits = 10;
    let mut step = 0;
    while step < (status >> 6) & 3 {
        megabits = megabits * 10;
        step += 1;
    }
    megabits.min(1000)
}
