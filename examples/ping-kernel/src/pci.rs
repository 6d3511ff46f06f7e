//! The devices on the first PCI bus, as the firmware has set them up.

use crate::port;

const ADDRESS: u16 = 0xcf8;
const DATA: u16 = 0xcfc;
const IDENTITY: u32 = 0x00;
const COMMAND: u32 = 0x04;
const FIRST_BAR: u32 = 0x10;
const MEMORY_AND_BUS_MASTER: u32 = 0b110;

pub struct Device(u32);

impl Device {
    /// The first whose vendor and device numbers are wanted.
    pub fn find(is_wanted: fn(u16, u16) -> bool) -> Option<Self> {
        (0..32).map(Self).find(|device| {
            let identity = device.read(IDENTITY);
            is_wanted(identity as u16, (identity >> 16) as u16)
        })
    }

    /// Lets it use memory, and returns the address of its registers.
    pub fn enable(&self) -> usize {
        let command = self.read(COMMAND);
        port::write32(DATA, command | MEMORY_AND_BUS_MASTER);
        (self.read(FIRST_BAR) & !0xf) as usize
    }

    fn read(&self, register: u32) -> u32 {
        port::write32(ADDRESS, (1 << 31) | (self.0 << 11) | register);
        port::read32(DATA)
    }
}
